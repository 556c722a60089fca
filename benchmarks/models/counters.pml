/* Six processes count on their own cell and read their neighbour's. */
byte cell[6];

active [6] proctype counter()
{
    do
    :: cell[_pid] < 6 && cell[(_pid + 1) % 6] < 7 -> cell[_pid]++
    :: cell[_pid] == 6 -> break
    od
}
