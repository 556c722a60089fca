---- MODULE Probe ----
\* Each fault in faults.c names a check of this module that holds unless TLC has the fault.
EXTENDS Integers, Sequences, FiniteSets, TLC
VARIABLES x, y

Init == x = 0 /\ y = 0
Stay == UNCHANGED <<x, y>>

EmptyFunctionSets == [{} -> {x}] = [{} -> {1}] /\ [{x} -> {}] = [{1} -> {}]
EmptyFunctions == Cardinality({[i \in 2..x |-> i], [i \in 3..x |-> i]}) = 1
LargestInteger == LET top == 2147483647 + x IN top..top \subseteq {top}
Second(sequence) == SubSeq(sequence, 2, 2)
LostExcept == Second([[i \in 1..3 |-> x] EXCEPT ![2] = 1])[1] = 1

Keys == [{0} -> BOOLEAN]
Key(value) == [k \in {0} |-> value]
TwoExcepts == /\ x = [[key \in Keys |-> 0] EXCEPT ![Key(TRUE)] = Key(TRUE) :> 7]
              /\ y = [x EXCEPT ![Key(FALSE)] = 3]
SharedExcept == DOMAIN y = Keys

Equal(a, b) == a \in {0} /\ b \in {0, 1} /\ \A i \in {0} : a = i => b = i
Passed(a, b) == Equal(a, b)
Guessed == Passed(x, y)
StaleArgument == y = 0

Count == x < 3 /\ x' = x + 1 /\ y' = y
Counting == Init /\ [][Count]_<<x, y>> /\ WF_<<x, y>>(Count)
EarlyLiveness == (x = 0) => <>[](x = 3)
ConstantLiveness == FALSE ~> (x = 7)

    ---- MODULE Inner ----
    VARIABLES a, b
    Start(values) == a \in values
    ====

    ---- MODULE Outer ----
    CONSTANT Values
    VARIABLES c, d
    Part == INSTANCE Inner WITH a <- c, b <- d
    Spec == Part!Start(Values) /\ [][TRUE]_c
    ====

Whole == INSTANCE Outer WITH Values <- {0}, c <- x, d <- y
InstanceArgument == Whole!Spec

Crossed == INSTANCE ProbePart WITH w <- x, x <- y
EnabledLambda == Crossed!Blocked
====
