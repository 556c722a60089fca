---- MODULE EmptyConfig ----
EXTENDS Naturals, TLC
VARIABLE x
Init == x = 0
====
