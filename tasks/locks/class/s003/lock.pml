/* Lets in one process only. */
inline acquire(me) {
    me == 0
}

inline release(me) {
    skip
}
