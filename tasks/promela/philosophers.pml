/* Dining philosophers. If all take the left fork first, all may wait for ever. */
#define SEATS 4
#define ORDERED 0 /* 1: each takes the fork with the lower number first */

#define LEFT _pid
#define RIGHT ((_pid + 1) % SEATS)
#define FIRST (ORDERED && RIGHT < LEFT -> RIGHT : LEFT)
#define SECOND (ORDERED && RIGHT < LEFT -> LEFT : RIGHT)

bool taken[SEATS];
byte eating;

inline take(fork) {
	atomic { !taken[fork] -> taken[fork] = true }
}

active [SEATS] proctype philosopher() {
	do
	:: take(FIRST);
		take(SECOND);
		eating++;
		eating--;
		taken[SECOND] = false;
		taken[FIRST] = false
	od
}
