---- MODULE Trial ----
(* --algorithm Trial
variables lamp = FALSE;
begin Switch: lamp := TRUE;
end algorithm; *)
====
