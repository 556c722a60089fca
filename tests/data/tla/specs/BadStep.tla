---- MODULE BadStep ----
EXTENDS Naturals
(* --algorithm BadStep {
  variables x = 0, a = <<1, 2>>;
  {
    Loop: while (TRUE) {
      x := x + 1;
      a[1] :=
        a[x];
    }
  }
} *)
====
