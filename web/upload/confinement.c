#include "upload/confinement.h"

#include "spind/filter_program.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/landlock.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Most of it may be spent waiting for a worker. */
#define WALL_SECONDS 900

#define READING (LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR)
#define WRITING                                                                                    \
    (LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_MAKE_DIR)

GBytes *confinement_filter(void)
{
    static const int ALLOWED[] = {
        SCMP_SYS(exit), SCMP_SYS(exit_group), SCMP_SYS(getpid), SCMP_SYS(gettid), SCMP_SYS(futex),
        SCMP_SYS(getrandom), SCMP_SYS(clock_gettime), SCMP_SYS(sched_yield), SCMP_SYS(rt_sigaction),
        SCMP_SYS(rt_sigprocmask), SCMP_SYS(rt_sigreturn), SCMP_SYS(restart_syscall),
        SCMP_SYS(sigaltstack),
        /* memory */
        SCMP_SYS(brk), SCMP_SYS(mmap), SCMP_SYS(mmap2), SCMP_SYS(munmap), SCMP_SYS(mremap),
        SCMP_SYS(mprotect), SCMP_SYS(madvise),
        /* files, and the two sockets that it was given */
        SCMP_SYS(open), SCMP_SYS(openat), SCMP_SYS(close), SCMP_SYS(read), SCMP_SYS(pread64),
        SCMP_SYS(write), SCMP_SYS(writev), SCMP_SYS(lseek), SCMP_SYS(poll), SCMP_SYS(ppoll),
        SCMP_SYS(stat), SCMP_SYS(lstat), SCMP_SYS(fstat), SCMP_SYS(newfstatat), SCMP_SYS(statx),
        SCMP_SYS(access), SCMP_SYS(faccessat), SCMP_SYS(faccessat2), SCMP_SYS(getdents64),
        SCMP_SYS(getcwd), SCMP_SYS(readlink), SCMP_SYS(readlinkat), SCMP_SYS(mkdir),
        SCMP_SYS(mkdirat)};
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ERRNO(ENOSYS));
    for (size_t i = 0; i < G_N_ELEMENTS(ALLOWED); i++)
        seccomp_rule_add(filter, SCMP_ACT_ALLOW, ALLOWED[i], 0);
    /* GLib reads an empty file through fdopen. */
    seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(fcntl), 1, SCMP_A1(SCMP_CMP_EQ, F_GETFL));
    return filter_program(filter);
}

static bool allow(int rules, const char *folder, guint64 access)
{
    struct landlock_path_beneath_attr below = {access, open(folder, O_PATH | O_CLOEXEC)};
    bool added = syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &below, 0) == 0;
    close(below.parent_fd);
    return added;
}

/* Code pages and time zones are under /usr. A kernel without Landlock leaves the other limits. */
static bool hide_other_files(void)
{
    struct landlock_ruleset_attr handled = {.handled_access_fs = READING | WRITING};
    int rules = syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    if (rules < 0)
        return errno == ENOSYS || errno == EOPNOTSUPP || errno == EPERM;
    bool hidden = allow(rules, ".", READING | WRITING) && allow(rules, "/usr", READING) &&
                  syscall(SYS_landlock_restrict_self, rules, 0) == 0;
    close(rules);
    return hidden;
}

static void limit(int resource, rlim_t most)
{
    setrlimit(resource, &(struct rlimit){most, most});
}

bool confinement_enter(GBytes *filter, const char *folder, const Upload *upload, GError **error)
{
    alarm(WALL_SECONDS);
    limit(RLIMIT_CORE, 0);
    limit(RLIMIT_CPU, upload->cpu_seconds);
    limit(RLIMIT_FSIZE, upload->most_mb * MIB);
#ifndef __SANITIZE_ADDRESS__ /* which reserves terabytes */
    limit(RLIMIT_DATA, upload->memory_mb * MIB);
#endif
    size_t size;
    struct sock_fprog program = {.filter = (struct sock_filter *)g_bytes_get_data(filter, &size)};
    program.len = size / sizeof *program.filter;
    return (chdir(folder) == 0 && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
            hide_other_files() && prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0) ||
           fault(error, FAULT_INTERNAL, "cannot confine the upload's process: %s",
                 g_strerror(errno));
}
