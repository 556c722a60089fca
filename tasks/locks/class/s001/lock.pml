/* Right: a queue. */
chan line = [2] of {byte};

inline acquire(me) {
    line!me;
    line?[eval(me)]
}

inline release(me) {
    line?_
}
