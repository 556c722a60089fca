/* Look, then enter. */
bool wants[2];
byte inside;

active [2] proctype user() {
    do
    :: !wants[1 - _pid];
       wants[_pid] = true;
       inside++;
       inside--;
       wants[_pid] = false
    od
}

ltl exclusion { [] (inside <= 2) }
