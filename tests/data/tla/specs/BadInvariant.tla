---- MODULE BadInvariant ----
EXTENDS Naturals
(* --algorithm BadInvariant
variables x = 0;
begin
  Step: x := 1;
end algorithm; *)
Inv == x = 0 \/ x.field
====
