---- MODULE Missing ----
EXTENDS Naturals,
        Absent
====
