#include "submit/watcher.h"

#include "spind/fault.h"
#include "submit/collect.h"
#include "submit/folder.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <unistd.h>

#define SAVED (IN_CLOSE_WRITE | IN_MOVED_TO)
#define BEING_SAVED (IN_MODIFY | IN_CREATE | IN_DELETE | IN_MOVED_FROM)
#define EVENTS (SAVED | BEING_SAVED | IN_ATTRIB | IN_MOVE_SELF | IN_DELETE_SELF)

/* Editors save in several steps, and "save all" writes several files. */
#define QUIET_MS 5
#define UNFINISHED_SAVE_MS 500

struct Watcher {
    int fd;
    GHashTable *folders;    /* watch descriptor -> real path */
    GHashTable *files;      /* the real paths of the tasks' files */
    GHashTable *unfinished; /* those of them that are half written, or gone for the moment */
    char *digest;           /* of the tasks */
    bool saved;
    GError *failure;
};

/* A folder that does not exist will show up in the nearest one above it that does. */
static void watch_folder(const char *folder, void *data)
{
    Watcher *watcher = data;
    int descriptor = inotify_add_watch(watcher->fd, folder, EVENTS | IN_ONLYDIR | IN_MASK_ADD);
    int cause = errno;
    g_autofree char *parent = g_path_get_dirname(folder);
    if (descriptor >= 0) {
        if (!g_hash_table_lookup(watcher->folders, GINT_TO_POINTER(descriptor)))
            g_hash_table_insert(watcher->folders, GINT_TO_POINTER(descriptor),
                                realpath(folder, NULL));
    } else if (cause == ENOSPC || cause == ENOMEM) {
        if (!watcher->failure)
            fault(&watcher->failure, FAULT_LIMIT,
                  "cannot watch %s: too many folders are watched (fs.inotify.max_user_watches)",
                  folder);
    } else if (strcmp(parent, folder) != 0) {
        watch_folder(parent, watcher);
    }
}

Watcher *watcher_new(GError **error)
{
    int fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    if (fd < 0) {
        fault(error, FAULT_LIMIT, "cannot watch files: %s", g_strerror(errno));
        return NULL;
    }
    Watcher *watcher = g_new(Watcher, 1);
    *watcher = (Watcher){
        .fd = fd,
        .folders = g_hash_table_new_full(NULL, NULL, NULL, free),
        .files = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL),
        .unfinished = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    folder_observe(watch_folder, watcher);
    return watcher;
}

void watcher_free(Watcher *watcher)
{
    folder_observe(NULL, NULL);
    close(watcher->fd);
    g_hash_table_unref(watcher->folders);
    g_hash_table_unref(watcher->files);
    g_hash_table_unref(watcher->unfinished);
    g_free(watcher->digest);
    g_clear_error(&watcher->failure);
    g_free(watcher);
}

static void digest_part(GChecksum *digest, const void *data, size_t size)
{
    g_checksum_update(digest, (const guchar *)&size, sizeof size);
    g_checksum_update(digest, data, size);
}

static void take_task(Watcher *watcher, const Task *task, GChecksum *digest)
{
    g_autofree char *spec = json_print(task->bundle->spec);
    digest_part(digest, task->name, strlen(task->name));
    digest_part(digest, spec, strlen(spec));
    files_each (file, task->bundle->files) {
        size_t size;
        const void *content = g_bytes_get_data(file_content(file), &size);
        digest_part(digest, file_path(file), strlen(file_path(file)));
        digest_part(digest, content, size);
        g_autofree char *path = folder_join(task->origin, file_path(file));
        char *real = realpath(path, NULL);
        if (real)
            g_hash_table_add(watcher->files, real);
    }
}

bool watcher_take(Watcher *watcher, const GPtrArray *tasks)
{
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);
    g_hash_table_remove_all(watcher->files);
    for (guint i = 0; tasks && i < tasks->len; i++)
        take_task(watcher, tasks->pdata[i], digest);
    g_autofree char *earlier = watcher->digest;
    watcher->digest = g_strdup(g_checksum_get_string(digest));
    bool changed = watcher->saved || g_strcmp0(earlier, watcher->digest) != 0;
    watcher->saved = false;
    return changed;
}

bool watcher_is_whole(const Watcher *watcher, GError **error)
{
    if (watcher->failure)
        g_propagate_error(error, g_error_copy(watcher->failure));
    return !watcher->failure;
}

int watcher_fd(const Watcher *watcher)
{
    return watcher->fd;
}

/* False for what can change no task: a write to some other file that is still open. */
static bool note_event(Watcher *watcher, const struct inotify_event *event)
{
    void *descriptor = GINT_TO_POINTER(event->wd);
    if (event->mask & (IN_IGNORED | IN_MOVE_SELF))
        g_hash_table_remove(watcher->folders, descriptor);
    const char *folder = g_hash_table_lookup(watcher->folders, descriptor);
    g_autofree char *path =
        folder && event->len ? g_build_filename(folder, event->name, NULL) : NULL;
    if (!path || !g_hash_table_contains(watcher->files, path))
        return event->mask != IN_MODIFY;
    if (event->mask & SAVED) {
        watcher->saved = true;
        g_hash_table_remove(watcher->unfinished, path);
    } else if (event->mask & BEING_SAVED) {
        g_hash_table_add(watcher->unfinished, g_steal_pointer(&path));
    }
    return true;
}

static bool read_events(Watcher *watcher)
{
    _Alignas(struct inotify_event) char buffer[1 << 14];
    bool matters = false;
    ssize_t size = read(watcher->fd, buffer, sizeof buffer);
    for (const char *at = buffer; size > 0 && at < buffer + size;) {
        const struct inotify_event *event = (const void *)at;
        matters |= note_event(watcher, event);
        at += sizeof *event + event->len;
    }
    return matters;
}

bool watcher_read(Watcher *watcher)
{
    if (!read_events(watcher))
        return false;
    struct pollfd input = {watcher->fd, POLLIN, 0};
    gint64 first = g_get_monotonic_time() / 1000, last = first;
    for (;;) {
        gint64 now = g_get_monotonic_time() / 1000, end = first + UNFINISHED_SAVE_MS;
        if (g_hash_table_size(watcher->unfinished) == 0)
            end = MIN(end, last + QUIET_MS);
        if (now >= end || poll(&input, 1, (int)(end - now)) <= 0)
            break;
        if (read_events(watcher))
            last = g_get_monotonic_time() / 1000;
    }
    g_hash_table_remove_all(watcher->unfinished);
    return true;
}
