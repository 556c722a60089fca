#include "worker/syscall_filter.h"

#include "spind/fault.h"
#include "spind/filter_program.h"

#include <errno.h>
#include <sched.h>
#include <seccomp.h>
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
    return filter_program(filter);
}

GBytes *syscall_filter_user_code(void)
{
    /* A list of what is allowed, since a daemon run by root lends its user to the sandbox: that
     * user owns /dev/null and has no limit on threads. Links and FIFOs are left out too, as they
     * could misdirect or block the worker when it next uses the job's folder. */
    static const int ALLOWED[] = {
        SCMP_SYS(execve), SCMP_SYS(exit), SCMP_SYS(exit_group), SCMP_SYS(arch_prctl),
        SCMP_SYS(setrlimit), SCMP_SYS(getrlimit), SCMP_SYS(getrusage), SCMP_SYS(getpid),
        SCMP_SYS(gettid), SCMP_SYS(getrandom), SCMP_SYS(futex), SCMP_SYS(set_tid_address),
        SCMP_SYS(set_robust_list), SCMP_SYS(rseq),
        /* memory */
        SCMP_SYS(brk), SCMP_SYS(mmap), SCMP_SYS(mmap2), SCMP_SYS(munmap), SCMP_SYS(mremap),
        SCMP_SYS(mprotect), SCMP_SYS(madvise),
        /* files */
        SCMP_SYS(open), SCMP_SYS(openat), SCMP_SYS(creat), SCMP_SYS(close), SCMP_SYS(read),
        SCMP_SYS(pread64), SCMP_SYS(write), SCMP_SYS(writev), SCMP_SYS(lseek), SCMP_SYS(fstat),
        SCMP_SYS(newfstatat), SCMP_SYS(statx), SCMP_SYS(access), SCMP_SYS(faccessat),
        SCMP_SYS(getdents64), SCMP_SYS(unlink), SCMP_SYS(unlinkat),
        /* time and signals */
        SCMP_SYS(times), SCMP_SYS(time), SCMP_SYS(gettimeofday), SCMP_SYS(clock_gettime),
        SCMP_SYS(clock_nanosleep), SCMP_SYS(restart_syscall), SCMP_SYS(rt_sigaction),
        SCMP_SYS(rt_sigprocmask), SCMP_SYS(rt_sigreturn), SCMP_SYS(tgkill)};
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ERRNO(ENOSYS));
    for (size_t i = 0; i < G_N_ELEMENTS(ALLOWED); i++)
        seccomp_rule_add(filter, SCMP_ACT_ALLOW, ALLOWED[i], 0);
    /* Its own limits only, not the worker's. */
    seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(prlimit64), 1, SCMP_A0(SCMP_CMP_EQ, 0));
    return filter_program(filter);
}
