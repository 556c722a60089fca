---- MODULE NoConstant ----
EXTENDS Naturals, TLC
VARIABLE x
Init == x = 0
CONSTANT N
Next == x' = N
====
