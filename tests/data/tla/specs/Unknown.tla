---- MODULE Unknown ----
EXTENDS Naturals
(* --algorithm Unknown
variables x = 0;
begin
  Step:
    x := 1;
  Other:
    x := y + 1;
end algorithm; *)
====
