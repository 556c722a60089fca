/* Dining philosophers. If all take the left fork first, all may wait for ever. */
#define SEATS 4
#define ORDERED 0 /* 1: each takes the fork with the lower number first */

#define LEFT _pid
#define RIGHT ((_pid + 1) % SEATS)
#define SWAPS (ORDERED && RIGHT < LEFT)

bool taken[SEATS];
byte eating;

inline take(fork) {
	atomic { !taken[fork] -> taken[fork] = true }
}

active [SEATS] proctype philosopher() {
	byte first = (SWAPS -> RIGHT : LEFT);
	byte second = (SWAPS -> LEFT : RIGHT);
	do
	:: take(first);
		take(second);
		eating++;
		eating--;
		taken[second] = false;
		taken[first] = false
	od
}
