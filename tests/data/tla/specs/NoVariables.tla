---- MODULE NoVariables ----
ASSUME TRUE
====
