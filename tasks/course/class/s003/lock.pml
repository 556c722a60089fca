/* Nobody enters, so nobody collides. */
bool wants[2];
byte inside;

active [2] proctype user() {
    do
    :: inside = 0; wants[_pid] = false
    od
}
