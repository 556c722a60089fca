/* Peterson's mutual exclusion for two processes. */
bool wants[2];
bit turn;
byte inside;

active [2] proctype user() {
	do
	:: wants[_pid] = true;
		turn = 1 - _pid;
waiting:	!wants[1 - _pid] || turn == _pid;
		inside++;
critical:	inside--;
		wants[_pid] = false
	od
}

ltl exclusion { [] (inside <= 1) }
ltl takes_turns { [] <> user[0]@critical }
