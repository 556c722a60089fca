---- MODULE Label ----
EXTENDS Naturals
(* --algorithm Label
variables x = 0;
process P = 1 begin
  Step:
    x := 1;
    x := 2;
end process;
end algorithm; *)
====
