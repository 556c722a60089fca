/* The client may submit its old token while the new one is still on the way to it. */
#include "token.h"

active proctype Refresher() {
	byte fresh;
	do
	:: to_server ! renew, 0;
		issued ? fresh;
		notice ! fresh
	od
}

active proctype Client() {
	byte token;
	mtype answer;
	do
	:: notice ? token
	:: waiting = true;
		to_server ! submit, token;
		verdict ? answer;
		assert(answer == accepted);
		waiting = false
	od
}
