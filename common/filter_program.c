#include "spind/filter_program.h"

#include <sys/mman.h>
#include <unistd.h>

GBytes *filter_program(scmp_filter_ctx filter)
{
    char program[4096];
    int fd = memfd_create("filter", MFD_CLOEXEC);
    ssize_t size = seccomp_export_bpf(filter, fd) == 0 ? pread(fd, program, sizeof program, 0) : 0;
    if (size <= 0)
        g_error("cannot build the seccomp filter");
    close(fd);
    seccomp_release(filter);
    return g_bytes_new(program, size);
}
