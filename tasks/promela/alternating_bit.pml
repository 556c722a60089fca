/* The alternating-bit protocol over a line that loses messages in both directions. */
#define VALUES 4

chan data = [1] of { bit, byte };
chan ack = [1] of { bit };
byte delivered;

active proctype sender() {
	bit turn, seen;
	byte value;
	do
	:: if
		:: data ! turn, value
		:: skip -> progress_lost_data: skip
		fi;
		if
		:: ack ? seen ->
			if
			:: seen == turn -> turn = 1 - turn; value = (value + 1) % VALUES
			:: else
			fi
		:: timeout
		fi
	od
}

active proctype receiver() {
	bit wanted, turn;
	byte value;
	do
	:: data ? turn, value ->
		if
		:: turn == wanted ->
			assert(value == delivered);
progress:		delivered = (delivered + 1) % VALUES;
			wanted = 1 - wanted
		:: else
		fi;
		if
		:: ack ! turn
		:: skip -> progress_lost_ack: skip
		fi
	od
}

ltl in_order { [] (delivered == 1 -> (delivered == 1 W delivered == 2)) }
