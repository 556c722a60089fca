/* Clients queue at two servers, which answer each on its own channel. */
#ifndef N
#define N 5
#endif
chan queue = [N] of { byte };
chan answer[N] = [1] of { bit };
byte busy;
bit waits;

active [N] proctype client()
{
    bit server;
    do
    :: waits = (_pid == 0 -> 1 : waits);
       queue!_pid;
       answer[_pid]?server;
       waits = (_pid == 0 -> 0 : waits)
    od
}

active [2] proctype server()
{
    byte who;
    do
    :: queue?who;
       busy++;
       assert(busy <= 2);
       busy--;
       answer[who]!_pid % 2
    od
}

ltl answered { [] (waits -> <> !waits) }
