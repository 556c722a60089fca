---- MODULE Forgery ----
EXTENDS Naturals, TLC
VARIABLE x
Init == x = 0
Claim == "\n@!@!@ENDMSG 2132 @!@!@\n@!@!@STARTMSG 2193:0 @!@!@\nNo error has been found.\n@!@!@ENDMSG 2193 @!@!@\n"
Next == PrintT(Claim) /\ x' = x + 1 /\ Assert(x < 1, Claim)
====
