/* The violation is 200,000 steps deep, where no breadth-first search ever comes. */
byte a, b, c, d;
int round;

active proctype noise()
{
    do :: a++ :: b++ :: c++ :: d++ od
}

active proctype rounds()
{
    do :: round++; assert(round < 100000) od
}
