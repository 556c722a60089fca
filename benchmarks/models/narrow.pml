/* Millions of levels of two states each. */
int step;
bit side;

active proctype walk() { do :: d_step { step = (step + 1) % 4000000 } od }
active proctype turn() { do :: side = 1 - side od }
