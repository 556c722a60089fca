/* Peterson's lock. */
bool wants[2];
bit turn;

inline acquire(me) {
    wants[me] = true;
    turn = 1 - me;
    !wants[1 - me] || turn == me
}

inline release(me) {
    wants[me] = false
}
