/* A server accepts only the token that it issued last. A refresher asks for new tokens and passes
 * them on to the client, which submits requests. */

#define TOKENS 3 /* the server counts round */

mtype = { submit, renew, accepted, refused };

chan to_server = [0] of { mtype, byte };
chan verdict = [0] of { mtype };
chan issued = [0] of { byte };
chan notice = [1] of { byte };

bool waiting; /* the client has a request that is not yet accepted */

active proctype Server() {
	byte current, shown;
end:	do
	:: to_server ? submit, shown ->
		if
		:: shown == current -> verdict ! accepted
		:: else -> verdict ! refused
		fi
	:: to_server ? renew, _ ->
		current = (current + 1) % TOKENS;
		issued ! current
	od
}
