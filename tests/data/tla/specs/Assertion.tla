---- MODULE Assertion ----
EXTENDS Naturals, TLC
(* --algorithm Assertion
variables x = 0;
begin
  First:
    x := x + 1;
  Second:
    x := x + 1;
    assert x = 1;
end algorithm; *)
====
