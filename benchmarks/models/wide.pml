/* 49.5 million states of about 90 bytes. */
int cell[6];
short spare[6];

active [6] proctype counter()
{
    short history[2];
end:
    do
    :: d_step {
           cell[_pid] < 18 + (_pid == 0) && cell[(_pid + 1) % 6] < 99 + spare[_pid] ->
           history[1] = history[0];
           history[0] = cell[_pid] % 2;
           cell[_pid]++
       }
    od
}
