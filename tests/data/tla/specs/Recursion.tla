---- MODULE Recursion ----
EXTENDS Naturals, TLC
VARIABLE x
Init == x = 0
RECURSIVE Down(_)
Down(n) == 1 + Down(n + 1)
Next == x' = Down(x)
====
