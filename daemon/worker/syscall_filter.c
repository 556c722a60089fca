#include "worker/syscall_filter.h"

#include "spind/fault.h"

#include <errno.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

static void deny(scmp_filter_ctx filter, const int *calls, size_t count)
{
    for (size_t i = 0; i < count; i++)
        seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), calls[i], 0);
}

bool syscall_filter_load_common(GError **error)
{
    static const int DENIED[] = {
        /* Keyrings belong to the user, not to the namespace, and outlive the job. */
        SCMP_SYS(keyctl), SCMP_SYS(add_key), SCMP_SYS(request_key),
        /* io_uring makes system calls that no filter sees. */
        SCMP_SYS(io_uring_setup),
        /* Large parts of the kernel that no verifier needs. */
        SCMP_SYS(bpf), SCMP_SYS(perf_event_open), SCMP_SYS(userfaultfd),
        /* These hold memory that no resource limit counts. */
        SCMP_SYS(shmget), SCMP_SYS(msgget), SCMP_SYS(semget), SCMP_SYS(mq_open)};
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    deny(filter, DENIED, G_N_ELEMENTS(DENIED));
    /* Some families, such as AF_VSOCK, ignore network namespaces. */
    seccomp_rule_add(filter, SCMP_ACT_ERRNO(EAFNOSUPPORT), SCMP_SYS(socket), 1,
                     SCMP_A0(SCMP_CMP_GT, AF_NETLINK));
    int status = seccomp_load(filter);
    seccomp_release(filter);
    return status == 0 ||
           fault(error, FAULT_INTERNAL, "cannot load the seccomp filter: %s", g_strerror(-status));
}

GBytes *syscall_filter_single_process(void)
{
    /* Memory and CPU limits are per process, and root is exempt from the limit on their number.
     * clone3 hides its flags from filters; without it the C library falls back on clone. A file
     * in memory would escape both the memory and the disk limit. */
    static const int DENIED[] = {SCMP_SYS(fork), SCMP_SYS(vfork), SCMP_SYS(clone3),
                                 SCMP_SYS(memfd_create), SCMP_SYS(memfd_secret)};
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    deny(filter, DENIED, G_N_ELEMENTS(DENIED));
    seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM), SCMP_SYS(clone), 1,
                     SCMP_A0(SCMP_CMP_MASKED_EQ, CLONE_THREAD, 0));
    char program[4096];
    int fd = memfd_create("filter", MFD_CLOEXEC);
    ssize_t size = seccomp_export_bpf(filter, fd) == 0 ? pread(fd, program, sizeof program, 0) : 0;
    if (size <= 0)
        g_error("cannot build the seccomp filter");
    close(fd);
    seccomp_release(filter);
    return g_bytes_new(program, size);
}
