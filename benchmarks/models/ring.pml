/* Chang and Roberts elect a leader, for every way to number the ring's nodes. */
#ifndef N
#define N 7
#endif
chan link[N] = [N] of { bit, byte };
byte leaders;

proctype node(chan from, to; byte own)
{
    xr from;
    xs to;
    bit final;
    byte number;
    to!0, own;
    do
    :: from?final, number ->
       if
       :: final && number == own -> break
       :: final && number != own -> to!1, number; break
       :: !final && number == own -> leaders++; to!1, own
       :: !final && number > own -> to!0, number
       :: else
       fi
    od
}

init
{
    byte numbers[N], at, other;
    atomic {
        for (at : 0 .. N - 1) {
            select (other : 0 .. at);
            numbers[at] = numbers[other];
            numbers[other] = at + 1
        }
        for (at : 0 .. N - 1) {
            run node(link[at], link[(at + 1) % N], numbers[at])
        }
    }
}

ltl elects { <> [] (leaders == 1) }
