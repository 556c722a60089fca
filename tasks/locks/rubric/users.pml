/* The teacher's part: the processes, and the variables that the tests observe. */
#include "lock.pml"

bool waiting[2];
byte inside;

active [2] proctype user() {
    do
    :: waiting[_pid] = true;
       acquire(_pid);
       waiting[_pid] = false;
       inside++;
       inside--;
       release(_pid)
    od
}
