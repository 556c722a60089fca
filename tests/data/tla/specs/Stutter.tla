---- MODULE Stutter ----
EXTENDS Naturals, TLC
VARIABLE x
Init == x = 0
Next == x' = 1
Spec == Init /\ [][Next]_x
Moves == <>(x = 1)
====
