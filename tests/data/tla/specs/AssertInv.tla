---- MODULE AssertInv ----
EXTENDS Naturals, TLC
VARIABLE x
Init == x = 0
Next == x' = x + 1
Inv == Assert(x<1, "oh")
====
