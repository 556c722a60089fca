---- MODULE Algorithm ----
EXTENDS Naturals
(* --algorithm Algorithm
variables x = 0;
begin
  Step:
    x := 1
    x := 2;
end algorithm; *)
====
