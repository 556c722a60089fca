#include "worker/gauge.h"

#include "worker/process.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

int gauge_create(void)
{
    int fd = memfd_create("gauge", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    bool made = fd >= 0 && ftruncate(fd, sizeof(Gauge)) == 0 &&
                fcntl(fd, F_ADD_SEALS, F_SEAL_GROW | F_SEAL_SHRINK) == 0;
    int high = made ? fcntl(fd, F_DUPFD_CLOEXEC, PROCESS_GAUGE_FD + 1) : -1;
    if (fd >= 0)
        close(fd);
    return high;
}

Gauge *gauge_map(int fd)
{
    void *page = mmap(NULL, sizeof(Gauge), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    return page == MAP_FAILED ? NULL : page;
}

void gauge_reset(Gauge *gauge)
{
    Pulse *pulse = &gauge->pulse;
    pulse->states = pulse->depth = pulse->bytes = 0;
    pulse->stop = pulse->hunting = gauge->spreads = false;
}

void gauge_report(const Gauge *gauge, cJSON *head)
{
    json_set_number(head, "states", gauge->pulse.states);
    json_set_number(head, "depth", gauge->pulse.depth);
    json_set_number(head, "memory_mb", gauge->pulse.bytes >> 20);
    json_set_flag(head, "hunting", gauge->pulse.hunting);
    json_set_flag(head, "spreads", gauge->spreads);
}
