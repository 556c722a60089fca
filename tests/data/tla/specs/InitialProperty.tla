---- MODULE InitialProperty ----
EXTENDS Naturals, TLC
VARIABLE x
Init == x = 0
Spec == Init /\ [][x' = x]_x
Positive == x > 0
====
