---- MODULE Symmetric ----
EXTENDS Naturals, TLC
VARIABLE x
Init == x = 0
CONSTANT Nodes
Swaps == Permutations(Nodes)
Next == x' = 1
Spec == Init /\ [][Next]_x /\ WF_x(Next)
Moves == <>(x = 1)
====
