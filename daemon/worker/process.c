/* The child is started with vfork, so a failed exec reports its errno through shared memory and
 * can never be mistaken for the program's own output. The parent then waits on the output pipe, a
 * pidfd and the cancel descriptor, and reads the child's CPU clock whenever a limit could be due.
 * Descendants are bound by inherited resource limits and by the wall-clock limit. */
#include "worker/process.h"

#include "spind/fault.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define LAST_WORDS_SECONDS 1.0
#define LONGEST_NAP_SECONDS 0.04
#define OPEN_FILES 256

typedef struct {
    const Process *process;
    ProcessResult *result;
    pid_t pid;
    int output_fd;
    double started;
    double kill_at;   /* once interrupted */
    double paused_at; /* or 0 */
    double rested;    /* in pauses that are over */
} Child;

static double seconds_on(clockid_t clock)
{
    struct timespec time = {0};
    clock_gettime(clock, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

static bool restrict_to(int resource, rlim_t most)
{
    struct rlimit limit;
    if (!most || getrlimit(resource, &limit) != 0)
        return !most;
    limit.rlim_cur = limit.rlim_max = MIN(most, limit.rlim_max);
    return setrlimit(resource, &limit) == 0;
}

static bool load_filter(GBytes *seccomp)
{
    if (!seccomp)
        return true;
    struct sock_fprog program = {g_bytes_get_size(seccomp) / sizeof(struct sock_filter),
                                 (void *)g_bytes_get_data(seccomp, NULL)};
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

static bool pass_fd(int from, int to)
{
    return from == to ? fcntl(to, F_SETFD, 0) == 0 : dup2(from, to) == to;
}

/* Runs in the child, in the parent's memory: system calls only. Returns only on failure. */
static void become(const Process *process, char **environment, int input_fd, int output_fd)
{
    const struct rlimit no_core = {0, 0};
    /* The kernel counts in ticks for this limit, and under load a fifth too many. A second more for
     * each thread leaves room for last words. */
    rlim_t cpu = process->cpu_seconds > 0
                     ? (rlim_t)ceil(1.5 * process->cpu_seconds) + MAX(process->threads, 1)
                     : 0;
    signal(SIGPIPE, SIG_DFL);
    signal(SIGINT, SIG_DFL);
    if (setpgid(0, 0) == 0 && (process->ends_unread || prctl(PR_SET_PDEATHSIG, SIGKILL) == 0) &&
        chdir(process->folder) == 0 && pass_fd(input_fd, STDIN_FILENO) &&
        pass_fd(output_fd, STDOUT_FILENO) && pass_fd(output_fd, STDERR_FILENO) &&
        (!process->shared_fd || pass_fd(process->shared_fd, PROCESS_SHARED_FD)) &&
        (!process->program_fd || pass_fd(process->program_fd, PROCESS_PROGRAM_FD)) &&
        (!process->gauge_fd || pass_fd(process->gauge_fd, PROCESS_GAUGE_FD)) &&
        setrlimit(RLIMIT_CORE, &no_core) == 0 && restrict_to(RLIMIT_CPU, cpu) &&
        restrict_to(RLIMIT_FSIZE, MAX(process->output_bytes, process->file_bytes)) &&
        restrict_to(RLIMIT_NOFILE, OPEN_FILES) && restrict_to(RLIMIT_NPROC, process->processes) &&
        load_filter(process->seccomp) && restrict_to(RLIMIT_AS, process->address_bytes))
        execve(process->argv[0], (char **)process->argv, environment);
}

static char **environment_of(const Process *process)
{
    g_autofree char *home = g_strconcat("HOME=", process->folder, NULL);
    g_autofree char *temporary = g_strconcat("TMPDIR=", process->folder, NULL);
    g_autoptr(GStrvBuilder) all = g_strv_builder_new();
    if (process->environment)
        g_strv_builder_addv(all, (const char **)process->environment);
    g_strv_builder_add_many(all, "PATH=/usr/local/bin:/usr/bin:/bin", "LC_ALL=C", home, temporary,
                            NULL);
    return g_strv_builder_end(all);
}

/* A file in memory, unlike a pipe, needs no feeding while the child runs. */
static int open_input(GBytes *input)
{
    size_t size = 0;
    const void *data = input ? g_bytes_get_data(input, &size) : NULL;
    int fd = memfd_create("input", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (fd >= 0 && (size == 0 || pwrite(fd, data, size, 0) == (ssize_t)size) &&
        fcntl(fd, F_ADD_SEALS, F_SEAL_GROW) == 0)
        return fd;
    if (fd >= 0)
        close(fd);
    return -1;
}

/* Returns 0 or an errno. */
static int spawn(Child *child, int input_fd, int output_fd)
{
    g_auto(GStrv) environment = environment_of(child->process);
    volatile int failure = 0;
    /* NOLINTBEGIN(clang-analyzer-*): posix_spawn can set no limits, and fork is slower */
    pid_t pid = vfork();
    if (pid == 0) {
        become(child->process, environment, input_fd, output_fd);
        failure = errno;
        _exit(EXIT_FAILURE);
    }
    /* NOLINTEND(clang-analyzer-*) */
    if (pid < 0)
        return errno;
    if (failure)
        waitpid(pid, NULL, 0);
    child->pid = pid;
    return failure;
}

static int start(Child *child)
{
    int pipe_fds[2];
    if (pipe2(pipe_fds, O_CLOEXEC) != 0)
        return errno;
    int input_fd = open_input(child->process->input);
    int failure = input_fd < 0 ? errno : spawn(child, input_fd, pipe_fds[1]);
    if (input_fd >= 0)
        close(input_fd);
    close(pipe_fds[1]);
    child->output_fd = pipe_fds[0];
    fcntl(child->output_fd, F_SETFL, O_NONBLOCK);
    if (failure)
        close(child->output_fd);
    return failure;
}

static void stop(Child *child, ProcessEnd reason)
{
    if (child->result->end == PROCESS_EXITED)
        child->result->end = reason;
    bool gently = child->process->interrupt_first && child->kill_at == 0 &&
                  (reason == PROCESS_OUT_OF_CPU || reason == PROCESS_OUT_OF_WALL);
    child->kill_at = seconds_on(CLOCK_MONOTONIC) + LAST_WORDS_SECONDS;
    /* The whole group at once, since we may not live to clear up after its leader. */
    kill(gently ? child->pid : -child->pid, gently ? SIGINT : SIGKILL);
}

/* Reads what is there. False once no more is wanted or can come. */
static bool read_output(Child *child)
{
    GString *output = child->result->output;
    char buffer[65536];
    ssize_t size;
    while ((size = read(child->output_fd, buffer, sizeof buffer)) > 0) {
        g_string_append_len(output, buffer, size);
        if (child->process->output_bytes && (gint64)output->len > child->process->output_bytes) {
            stop(child, PROCESS_OUT_OF_OUTPUT);
            return false;
        }
    }
    return size < 0;
}

static bool has_too_many_files(const Process *process)
{
    struct statvfs disk;
    return process->files && statvfs(process->folder, &disk) == 0 &&
           disk.f_files - disk.f_ffree > (fsfilcnt_t)process->files;
}

/* Returns whether the child is paused. One that is to say its last words is not. */
static bool pause_or_resume(Child *child, double now)
{
    bool pauses = child->process->cores && *child->process->cores == 0 && child->kill_at == 0;
    if (pauses != (child->paused_at > 0)) {
        kill(-child->pid, pauses ? SIGSTOP : SIGCONT);
        child->rested += pauses ? 0 : now - child->paused_at;
        child->paused_at = pauses ? now : 0;
    }
    return pauses;
}

/* Stops the child if a limit is due, and returns how long none can be. */
static double enforce_limits(Child *child)
{
    const Process *process = child->process;
    double now = seconds_on(CLOCK_MONOTONIC), cpu_left = INFINITY;
    if (process->tend)
        process->tend(process->tend_data, child->result->output);
    if (pause_or_resume(child, now))
        return LONGEST_NAP_SECONDS;
    clockid_t clock;
    if (process->cpu_seconds > 0 && clock_getcpuclockid(child->pid, &clock) == 0)
        cpu_left = process->cpu_seconds - seconds_on(clock);

    if (child->kill_at > 0) {
        if (now >= child->kill_at)
            stop(child, child->result->end);
    } else if (cpu_left <= 0) {
        stop(child, PROCESS_OUT_OF_CPU);
    } else if (process->wall_seconds > 0 &&
               now - child->started - child->rested >= process->wall_seconds) {
        stop(child, PROCESS_OUT_OF_WALL);
    } else if (has_too_many_files(process)) {
        stop(child, PROCESS_OUT_OF_OUTPUT);
    }
    return cpu_left > 0 ? MIN(cpu_left, LONGEST_NAP_SECONDS) : LONGEST_NAP_SECONDS;
}

static void watch(Child *child, int pid_fd)
{
    enum { OUTPUT, EXIT, CANCEL };
    struct pollfd events[] = {
        [OUTPUT] = {child->output_fd, POLLIN, 0},
        [EXIT] = {pid_fd, POLLIN, 0},
        [CANCEL] = {child->process->cancel_fd ? child->process->cancel_fd : -1, POLLIN, 0},
    };
    while (!events[EXIT].revents) {
        poll(events, G_N_ELEMENTS(events), (int)ceil(enforce_limits(child) * 1000));
        if (events[EXIT].revents)
            kill(-child->pid, SIGKILL);
        bool has_news = events[OUTPUT].revents || events[EXIT].revents;
        if (events[OUTPUT].fd >= 0 && has_news && !read_output(child))
            events[OUTPUT].fd = -1;
        if (events[CANCEL].revents) {
            stop(child, PROCESS_CANCELLED);
            events[CANCEL].fd = -1;
        }
    }
}

static void reap(Child *child)
{
    ProcessResult *result = child->result;
    struct rusage usage = {0};
    int status = 0;
    wait4(child->pid, &status, 0, &usage);
    result->wall_seconds = seconds_on(CLOCK_MONOTONIC) - child->started;
    result->cpu_seconds = usage.ru_utime.tv_sec + usage.ru_stime.tv_sec +
                          (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
    result->peak_kb = usage.ru_maxrss;
    result->code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
    if (result->end != PROCESS_EXITED)
        return;
    if (child->process->cpu_seconds > 0 && result->cpu_seconds > child->process->cpu_seconds)
        result->end = PROCESS_OUT_OF_CPU;
    else if (WIFSIGNALED(status))
        result->end = result->code == SIGXFSZ ? PROCESS_OUT_OF_OUTPUT : PROCESS_SIGNALLED;
}

bool process_run(const Process *process, ProcessResult *result, GError **error)
{
    process_result_clear(result);
    result->output = g_string_new(NULL);
    Child child = {process, result, .started = seconds_on(CLOCK_MONOTONIC)};
    int failure = start(&child);
    if (!failure) {
        int pid_fd = syscall(SYS_pidfd_open, child.pid, 0);
        if (pid_fd < 0) {
            failure = errno;
            kill(-child.pid, SIGKILL);
        } else {
            watch(&child, pid_fd);
            close(pid_fd);
        }
        reap(&child);
        close(child.output_fd);
    }
    return !failure ||
           fault(error, FAULT_INTERNAL, "cannot run %s: %s", process->argv[0], g_strerror(failure));
}

bool process_succeeded(const ProcessResult *result)
{
    return result->end == PROCESS_EXITED && result->code == 0;
}

void process_result_clear(ProcessResult *result)
{
    if (result->output)
        g_string_free(result->output, true);
    *result = (ProcessResult){0};
}
