/* Philosophers who ask their forks by rendezvous. One of them starts on the other side. */
#ifndef N
#define N 8
#endif
chan take[N] = [0] of { bit };
chan drop[N] = [0] of { bit };
byte eating, meals;

proctype fork(byte own)
{
    do
    :: take[own]?_ -> drop[own]?_
    od
}

proctype philosopher(byte first, second)
{
    do
    :: take[first]!0;
       take[second]!0;
       eating++;
       meals = (meals + 1) % 3;
       eating--;
       drop[second]!0;
       drop[first]!0
    od
}

init
{
    byte seat;
    atomic {
        for (seat : 0 .. N - 1) {
            run fork(seat)
        }
        for (seat : 0 .. N - 2) {
            run philosopher(seat, seat + 1)
        }
        run philosopher(0, N - 1)
    }
}

ltl fed { [] <> (meals == 0) }
