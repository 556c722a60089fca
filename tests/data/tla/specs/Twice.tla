---- MODULE Twice ----
EXTENDS Holds
Inv == x < 2
====
