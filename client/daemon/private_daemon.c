#include "daemon/private_daemon.h"

#include "spind/fault.h"
#include "spind/files.h"
#include "spind/places.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define IDLE_SECONDS "600"
#define START_US (20 * G_USEC_PER_SEC)
#define NAP_US 500
#define RETRY_NAP_US 100000
#define MOST_STARTS 40

/* Sessions of one user can differ in their runtime folder, so the lock file has the last word. */
static int try_connect(const char *state, GError **error)
{
    g_autofree char *lock = g_build_filename(state, STATE_LOCK, NULL);
    g_autofree char *recorded = NULL;
    g_autofree char *usual = places_private_socket();
    int fd = g_file_get_contents(lock, &recorded, NULL, NULL) ? places_connect(recorded, NULL) : -1;
    return fd >= 0 ? fd : places_connect(usual, error);
}

static void detach(G_GNUC_UNUSED void *unused)
{
    setsid();
}

static bool spawn(int log_fd, GPid *pid, GError **error)
{
    g_autofree char *program = places_program("spind");
    g_autofree char *config = places_private_config();
    bool configured = g_file_test(config, G_FILE_TEST_EXISTS);
    char *argv[] = {program, "--exit-idle", IDLE_SECONDS, configured ? "--config" : NULL,
                    config,  NULL};
    return g_spawn_async_with_fds(NULL, argv, NULL,
                                  G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL, detach,
                                  NULL, pid, -1, -1, log_fd, error);
}

static char *last_line_of(const char *path)
{
    g_autofree char *log = NULL;
    if (!g_file_get_contents(path, &log, NULL, NULL))
        return g_strdup("");
    const char *newline = strrchr(g_strchomp(log), '\n');
    return g_strdup(newline ? newline + 1 : log);
}

static bool is_locked(const char *state)
{
    g_autofree char *path = g_build_filename(state, STATE_LOCK, NULL);
    int fd = open(path, O_RDWR | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool locked = lockf(fd, F_TEST, 0) != 0 && errno != ENOLCK;
    close(fd);
    return locked;
}

/* FAULT_UNAVAILABLE means that the state is held by a daemon that is just starting or leaving. */
static int start(const char *state, GError **error)
{
    g_autofree char *log = g_build_filename(state, "spind.log", NULL);
    g_mkdir_with_parents(state, 0700);
    int log_fd = open(log, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    if (log_fd < 0) {
        fault(error, FAULT_INPUT, "cannot write %s: %s", log, g_strerror(errno));
        return -1;
    }
    GPid pid;
    bool was_locked = is_locked(state);
    bool spawned = spawn(log_fd, &pid, error);
    close(log_fd);
    if (!spawned)
        return -1;

    int status = -1;
    gint64 give_up = g_get_monotonic_time() + START_US;
    for (bool alive = true; alive && g_get_monotonic_time() < give_up; g_usleep(NAP_US)) {
        alive = waitpid(pid, &status, WNOHANG) == 0;
        int fd = try_connect(state, NULL);
        if (fd >= 0)
            return fd;
    }
    g_autofree char *reason = last_line_of(log);
    /* With status 0 it did start, and was told to stop. */
    bool contested = status == 0 || (status > 0 && (was_locked || is_locked(state)));
    fault(error, contested ? FAULT_UNAVAILABLE : FAULT_INPUT,
          "the private daemon did not start: %s (its log is %s)", reason, log);
    return -1;
}

int private_daemon_connect(bool may_start, GError **error)
{
    g_autofree char *state = places_private_state();
    GError *failure = NULL;
    int fd = try_connect(state, &failure);
    for (int starts = 0;
         may_start && starts < MOST_STARTS && g_error_matches(failure, FAULT, FAULT_UNAVAILABLE);
         starts++) {
        g_clear_error(&failure);
        g_usleep(starts ? RETRY_NAP_US : 0);
        fd = start(state, &failure);
    }
    if (failure)
        g_propagate_error(error, failure);
    return fd;
}
