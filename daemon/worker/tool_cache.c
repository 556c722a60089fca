#include "worker/tool_cache.h"

#include "spind/fault.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define STALE_SECONDS (7 * 24 * 3600)

/* Synced first, so that a power cut cannot leave half a verifier under its final name. */
static bool publish(Job *job, const char *name, const char *path, GError **error)
{
    g_autofree char *built = g_build_filename(job->folder, name, NULL);
    int fd = open(built, O_RDONLY | O_CLOEXEC);
    bool done = fd >= 0 && fdatasync(fd) == 0 && rename(built, path) == 0;
    if (!done)
        fault(error, FAULT_INTERNAL, "the tools built no usable %s: %s", name, g_strerror(errno));
    if (fd >= 0)
        close(fd);
    return done;
}

static char *fetch(Job *job, const char *name, const char *recipe, ToolCacheBuild *build,
                   const void *data, bool waits, GError **error)
{
    const char *cache = job->site->cache;
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, recipe, -1);
    g_autofree char *path = g_strdup_printf("%s/%.12s-%s", cache, digest, name);
    if (access(path, F_OK) == 0)
        return g_steal_pointer(&path);

    if (!build)
        return NULL;

    /* Workers that need it at the same moment wait for the first. */
    g_autofree char *lock_path = g_strconcat(path, ".lock", NULL);
    g_mkdir_with_parents(cache, 0700);
    int lock = open(lock_path, O_CREAT | O_RDONLY | O_CLOEXEC, 0600);
    if (lock < 0) {
        fault(error, FAULT_UNAVAILABLE, "cannot write to %s: %s", cache, g_strerror(errno));
        return NULL;
    }
    bool mine = flock(lock, waits ? LOCK_EX : LOCK_EX | LOCK_NB) == 0 || waits;
    bool ready =
        access(path, F_OK) == 0 || (mine && job_folder(job, error) && build(job, data, error) &&
                                    publish(job, name, path, error));
    close(lock);
    return ready ? g_steal_pointer(&path) : NULL;
}

char *tool_cache_get(Job *job, const char *name, const char *recipe, ToolCacheBuild *build,
                     const void *data, GError **error)
{
    return fetch(job, name, recipe, build, data, true, error);
}

char *tool_cache_try(Job *job, const char *name, const char *recipe, ToolCacheBuild *build,
                     GError **error)
{
    return fetch(job, name, recipe, build, NULL, false, error);
}

static void remove_stale(const char *root)
{
    g_autoptr(GDir) folder = g_dir_open(root, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *path = g_build_filename(root, name, NULL);
        struct stat info;
        if (stat(path, &info) == 0 && time(NULL) - info.st_mtime > STALE_SECONDS)
            folder_remove(path);
    }
}

char *tool_cache_open(const char *state, const cJSON *toolset)
{
    g_autofree char *text = json_print(toolset);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    g_autofree char *root = g_build_filename(state, "cache", NULL);
    char *path = g_strdup_printf("%s/%.16s", root, digest);
    utimensat(AT_FDCWD, path, NULL, 0);
    remove_stale(root);
    return path;
}
