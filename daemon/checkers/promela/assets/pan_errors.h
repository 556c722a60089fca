/* Appended to pan.c for a search that passes over run-time errors; search/pan_patch.c adds the
 * calls. A step can fail half-way, so the state is put back from a copy. */
#include <setjmp.h>

int spind_erred;
static int spind_trying;
static sigjmp_buf spind_step;

void spind_catch(const char *message)
{
    int index = strstr(message, "- invalid array index") != NULL;
    int violation =
        !strncmp(message, "assertion violated", 18) || !strncmp(message, "event_trace", 11);
    int limit = !strncmp(message, "too many processes", 18) || strstr(message, "queues") ||
                strstr(message, "VECTORSZ") || !strcmp(message, "aborting") ||
                strstr(message, "reduction") || strstr(message, "chans cannot");
    if (spind_trying &&
        (SPIND_PASSES_ALL || (!limit && (index ? SPIND_PASSES_INDICES : !violation))))
        siglongjmp(spind_step, 1);
}

static void spind_catch_division(int signal_number)
{
    if (spind_trying)
        siglongjmp(spind_step, 1);
    signal(signal_number, SIG_DFL);
}

#ifndef BFS
uchar spind_try(Trans *t, short II)
{
    static State before;
    static long size;
    static short rendezvous;
    static Svtack *copies; /* that a d_step makes */
    static int prepared;
    if (!prepared) {
        struct sigaction action = {.sa_handler = spind_catch_division, .sa_flags = SA_NODEFER};
        sigaction(SIGFPE, &action, NULL);
        prepared = 1;
    }
    memcpy(&before, &now, size = vsize);
    rendezvous = boq;
    copies = svtack;
    if ((spind_erred = sigsetjmp(spind_step, 0))) {
        if (vsize > size)
            memset((char *)&now + size, 0, vsize - size);
        memcpy(&now, &before, vsize = size);
        boq = rendezvous;
        svtack = copies;
        spind_trying = TstOnly = 0;
        return 0;
    }
    spind_trying = 1;
    uchar moved = do_transit(t, II);
    spind_trying = 0;
    return moved;
}
#endif
