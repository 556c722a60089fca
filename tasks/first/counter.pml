/* Two workers each add one to a counter. Check shows how an update gets lost.
 * To mend it, put the two lines that add into  atomic { ... }. */
byte count;
byte done;

active [2] proctype worker() {
	byte seen;
	seen = count;
	count = seen + 1;
	done++
}

active proctype auditor() {
	done == 2; /* waits for both */
	assert(count == 2)
}
