/* Whoever came last waits. */
bool wants[2];
bit turn;
byte inside;

active [2] proctype user() {
    do
    :: wants[_pid] = true;
       turn = 1 - _pid;
       !wants[1 - _pid] || turn == _pid;
       inside++;
       inside--;
       wants[_pid] = false
    od
}
