---- MODULE Fake ----
a < b == TRUE
====
