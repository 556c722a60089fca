---- MODULE NoStates ----
EXTENDS Naturals
VARIABLE x
Init == x \in {}
Next == x' = x
Inv == x > 0
====
