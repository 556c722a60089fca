/* The repair: the refresher only says that a renewal is due. The client renews between two
 * requests, so no token changes behind its back. */
#include "token.h"

active proctype Refresher() {
	do
	:: notice ! 0
	od
}

active proctype Client() {
	byte token;
	mtype answer;
	do
	:: notice ? _ ->
		to_server ! renew, token;
		issued ? token
	:: waiting = true;
		to_server ! submit, token;
		verdict ? answer;
		assert(answer == accepted);
		waiting = false
	od
}

ltl answered { [] (waiting -> <> !waiting) }
