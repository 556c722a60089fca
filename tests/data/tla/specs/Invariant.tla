---- MODULE Invariant ----
EXTENDS Naturals, Sequences
VARIABLES x, log
Init == x = 0 /\ log = <<>>
Step == x' = x + 1 /\ log' = Append(log, [before |-> x, after |-> x + 1, why |-> "a  step"])
Next == Step
Small == x < 3
====
