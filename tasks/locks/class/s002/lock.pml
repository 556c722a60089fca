/* Safe, but a process can be overtaken for ever. */
bool taken;

inline acquire(me) {
    atomic { !taken -> taken = true }
}

inline release(me) {
    taken = false
}
