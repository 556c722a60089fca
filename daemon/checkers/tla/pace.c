#include "checkers/tla/pace.h"

#include "checkers/tla/output.h"

#include <fcntl.h>
#include <unistd.h>

/* Until a search passes either, it has one worker, and so always the same counterexample. */
#define FEW_STATES 10000
#define BRIEF_US 2000000

/* assets/Watchdog.java reads the length of this file. */
static bool tell_cores(const Job *job, int cores)
{
    g_autofree char *path = g_build_filename(job->folder, "cores", NULL);
    int fd = open(path, O_WRONLY | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
    bool told = fd >= 0 && ftruncate(fd, cores) == 0;
    if (fd >= 0)
        close(fd);
    return told;
}

void tla_pace_tend(void *data, const GString *output)
{
    TlaPace *pace = data;
    Gauge *gauge = pace->job->site->gauge;
    TlcProgress progress;
    if (!gauge || !tlc_output_progress(output, &progress))
        return;
    gauge->pulse.states = progress.states;
    gauge->pulse.depth = progress.depth;
    gauge->pulse.bytes = progress.bytes;

    gint64 now = g_get_monotonic_time();
    pace->since_us = pace->since_us ? pace->since_us : now;
    int cores = CLAMP(gauge->pulse.cores, 1, pace->workers);
    if ((progress.states > FEW_STATES || now - pace->since_us > BRIEF_US) &&
        cores != MAX(pace->told, 1) && tell_cores(pace->job, cores))
        pace->told = cores;
}
