---- MODULE ProbePart ----
\* Its x must share the name of a variable of Probe, for which it does not stand.
EXTENDS Sequences
VARIABLES w, x
Blocked == ~ENABLED (x' = 9 /\ w' = 1 /\ SelectSeq(<<1>>, LAMBDA e : e # w') = <<1>>)
====
