#include "worker/guest.h"

#include "host_memory.h"
#include "spind/fault.h"
#include "spind/files.h"
#include "worker/tools.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define COPY_PREFIX "spind-copy-"

char *guest_copy_path(const char *scratch)
{
    g_autofree char *unique = g_uuid_string_random();
    return g_strdup_printf("%s/" COPY_PREFIX "%s", scratch, unique);
}

/* The lock lasts as long as a process has the descriptor. */
static int lock_folder(const char *path)
{
    int fd = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    struct stat info;
    if (fd < 0 ||
        (fstat(fd, &info) == 0 && info.st_uid == geteuid() && flock(fd, LOCK_EX | LOCK_NB) == 0))
        return fd;
    close(fd);
    return -1;
}

/* What SIGKILL or a power cut left of earlier workers. */
static void sweep(const char *scratch, const char *prefix)
{
    g_autoptr(GDir) folder = g_dir_open(scratch, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *path = g_build_filename(scratch, name, NULL);
        int lock = g_str_has_prefix(name, prefix) ? lock_folder(path) : -1;
        if (lock >= 0) {
            folder_remove(path);
            close(lock);
        }
    }
}

/* It gets the name that others sweep only once it is locked. Locks need not reach other hosts, so
 * the name includes ours. */
static char *make_folder(const char *scratch)
{
    g_autofree char *prefix = g_strdup_printf("spind-worker@%s@", g_get_host_name());
    g_autofree char *fresh = g_build_filename(scratch, "spind-new-XXXXXX", NULL);
    g_autofree char *unique = g_uuid_string_random();
    g_autofree char *path = g_strdup_printf("%s/%s%.8s", scratch, prefix, unique);
    sweep(scratch, prefix);
    bool made = g_mkdtemp(fresh) && lock_folder(fresh) >= 0 && rename(fresh, path) == 0;
    return made ? g_steal_pointer(&path) : NULL;
}

static void take_in_copy(const char *folder)
{
    g_autofree char *program = g_file_read_link(OWN_PROGRAM, NULL);
    g_autofree char *name = g_path_get_basename(program ? program : "");
    g_autofree char *inside = g_build_filename(folder, "spind", NULL);
    if (g_str_has_prefix(name, COPY_PREFIX))
        rename(program, inside);
}

G_NORETURN static void clean_up_after(pid_t worker, const char *folder)
{
    signal(SIGTERM, SIG_IGN);
    signal(SIGHUP, SIG_IGN);
    int status = 0;
    waitpid(worker, &status, 0);
    folder_remove(folder);
    _exit(WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
}

char *guest_move_in(const char *scratch, GError **error)
{
    umask(0077);
    g_autofree char *folder = make_folder(scratch);
    pid_t worker = -1;
    if (folder) {
        take_in_copy(folder);
        worker = fork();
    }
    if (worker > 0)
        clean_up_after(worker, folder);
    if (worker == 0)
        return g_steal_pointer(&folder);
    fault(error, FAULT_INTERNAL, "cannot move into %s: %s", scratch, g_strerror(errno));
    return NULL;
}

void guest_adapt_settings(cJSON *settings)
{
    cJSON *limits = json_get(settings, "limits");
    if (limits && !json_int(limits, "total_memory_mb", 0)) {
        int total_mb = MEMORY_FOR_JOBS(host_memory_installed_mb());
        json_set_number(limits, "total_memory_mb", total_mb);
    }
}

void guest_describe_node(cJSON *hello, const Config *config)
{
    g_autofree char *program = g_file_read_link(OWN_PROGRAM, NULL);
    json_set_text(hello, "path", program);
    json_set_number(hello, "allowed_mb", host_memory_allowed_mb("/"));
    if (g_getenv("SLURMD_NODENAME"))
        json_set_text(hello, "host", g_getenv("SLURMD_NODENAME"));
    json_set_number(hello, "memory_mb", config->total_memory_mb);
    json_set_number(hello, "cores", sysconf(_SC_NPROCESSORS_ONLN));
}
