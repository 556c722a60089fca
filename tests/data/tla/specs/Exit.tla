---- MODULE Exit ----
EXTENDS Naturals, TLC
VARIABLE x
Init == x = 0
Next == x' = x + 1 /\ TLCSet("exit", x = 3)
Small == x < 9
====
