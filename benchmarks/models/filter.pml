/* The filter lock: Peterson's algorithm for N processes. */
#ifndef N
#define N 4
#endif
byte level[N], victim[N], inside;
bit wants;

active [N] proctype worker()
{
    byte step, other;
    do
    :: wants = (_pid == 0 -> 1 : wants);
       step = 1;
       do
       :: step < N ->
          level[_pid] = step;
          victim[step] = _pid;
          other = 0;
          do
          :: other < N ->
             (other == _pid || level[other] < step || victim[step] != _pid);
             other++
          :: else -> break
          od;
          step++
       :: else -> break
       od;
       inside++;
       wants = (_pid == 0 -> 0 : wants);
       inside--;
       level[_pid] = 0
    od
}

ltl alone { [] (inside <= 1) }
ltl served { [] (wants -> <> !wants) }
