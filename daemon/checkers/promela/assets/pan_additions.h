/* Appended to pan.c; search/pan_patch.c adds the calls. */

/* `p@label` looks at the first instance of p alone. */
void spind_note_instances(int type)
{
    static char noted;
    int count = 0;
    for (int i = 0; i < now._nr_pr && !noted; i++)
        count += ((P0 *)pptr(i))->_t == type;
    if (count > 1) {
        printf("spind: several instances of %s\n", procname[type]);
        noted = 1;
    }
}

void spind_note_start(int type, int slot)
{
    static char noted[sizeof procname / sizeof *procname][MAXPROC];
    if (slot >= BASE && !noted[type][slot]) {
        printf("spind: started %d %s\n", slot - BASE, procname[type]);
        noted[type][slot] = 1;
    }
}

/* A process of another type reads like one that is not there: at no label, with all values 0. */
void *spind_instance(int type, int slot)
{
    int there = slot >= BASE && slot < now._nr_pr && ((P0 *)pptr(slot))->_t == type;
    return there ? pptr(slot) : noptr;
}

/* pan would die without a word or a trail. Outside a step it still does, once this returns. */
void spind_divided(int signal_number)
{
    char message[300];
    signal(signal_number, SIG_DFL);
    if (!trpt || !(trpt + 1)->o_t)
        return;
    snprintf(message, sizeof message, "division by zero in %s", (trpt + 1)->o_t->tp);
    uerror(message);
}
