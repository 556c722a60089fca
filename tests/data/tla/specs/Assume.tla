---- MODULE Assume ----
EXTENDS Naturals, TLC
VARIABLE x
Init == x = 0
CONSTANT N
ASSUME N > 5
Next == x' = x
====
