/* Go-back-N over channels that lose messages. */
#ifndef WINDOW
#define WINDOW 4
#endif
#define RANGE (WINDOW + 1)
chan wire = [WINDOW] of { byte, bit };
chan acks = [WINDOW] of { byte };
bit sent[RANGE], wrong;

active proctype sender()
{
    byte base, next, open, ack, again;
    do
    :: open < WINDOW ->
       if
       :: sent[next] = 0
       :: sent[next] = 1
       fi;
       wire!next, sent[next];
       next = (next + 1) % RANGE;
       open++
    :: acks?ack ->
       do
       :: (ack + RANGE - base) % RANGE < open -> base = (base + 1) % RANGE; open--
       :: else -> break
       od
    :: timeout ->
       again = 0;
       do
       :: again < open -> wire!(base + again) % RANGE, sent[(base + again) % RANGE]; again++
       :: else -> break
       od
    od
}

active proctype receiver()
{
    byte expected, number;
    bit value;
    do
    :: wire?number, value ->
       if
       :: skip
       :: number == expected ->
          wrong = value != sent[number];
          expected = (expected + 1) % RANGE;
          acks!number
       :: number != expected -> acks!(expected + WINDOW) % RANGE
       fi
    od
}

active proctype noise()
{
end:
    do
    :: acks?_
    od
}

ltl faithful { [] !wrong }
