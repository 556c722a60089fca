---- MODULE Filter ----
\* The filter lock: mutual exclusion for N processes.
EXTENDS Naturals, FiniteSets
CONSTANT N
Procs == 1..N
(* --algorithm Filter
variables level = [p \in Procs |-> 0], victim = [k \in 1..N-1 |-> 0], visits = 0;
process P \in Procs
variables l = 1, waiting = {};
begin
  Climb: while l < N do
      level[self] := l;
  Yield: victim[l] := self; waiting := Procs \ {self};
  Wait: while waiting # {} do
        with q \in waiting do
          await level[q] < l \/ victim[l] # self;
          waiting := waiting \ {q};
        end with;
      end while;
      l := l + 1;
    end while;
  Inside: visits := (visits + 1) % 5; level[self] := 0; l := 1; goto Climb;
end process;
end algorithm; *)
Exclusive == Cardinality({p \in Procs : pc[p] = "Inside"}) <= 1
====
