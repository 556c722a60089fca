---- MODULE Conflict ----
EXTENDS Fake, Naturals
VARIABLE x
Init == x = 1
Next == x' = x
Inv == x < 0
====
