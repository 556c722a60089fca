/* Workers lose a buffer on a rare path, until none is left. */
#define WORKERS 5
byte buffers = 200, clock[WORKERS];

active [WORKERS] proctype worker()
{
    do
    :: atomic { buffers > 0 -> buffers-- };
       clock[_pid] = (clock[_pid] + 1) % 50;
       if
       :: buffers++
       :: clock[_pid] == 49
       fi
    od
}
