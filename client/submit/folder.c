#include "submit/folder.h"

#include "spind/fault.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define MOST_SURVEYED 2000

static FolderObserver *observer;
static void *observer_data;

void folder_observe(FolderObserver *new_observer, void *data)
{
    observer = new_observer;
    observer_data = data;
}

static void announce_parent(const char *path)
{
    g_autofree char *folder = observer && path ? g_path_get_dirname(path) : NULL;
    if (folder)
        observer(folder, observer_data);
}

char *folder_open(const char *path, GError **error)
{
    announce_parent(path);
    char *root = realpath(path, NULL);
    if (!root)
        fault(error, FAULT_INPUT, "%s: %s", path, g_strerror(errno));
    return root;
}

static bool is_below(const char *root, const char *path)
{
    size_t length = strcmp(root, "/") == 0 ? 0 : strlen(root);
    return strncmp(root, path, length) == 0 && path[length] == '/';
}

/* realpath asks about every folder on the way, but the root is real already. */
static char *real_path(const char *written, const char *path)
{
    struct stat info;
    bool direct = !strchr(path, '/') && lstat(written, &info) == 0 && S_ISREG(info.st_mode);
    return direct ? g_strdup(written) : realpath(written, NULL);
}

GBytes *folder_read(void *root, const char *path, GError **error)
{
    g_autofree char *written = g_build_filename(root, path, NULL);
    announce_parent(written);
    g_autofree char *real = real_path(written, path);
    if (real && is_below(root, real)) {
        announce_parent(real);
        return file_read(real, error);
    }
    /* A link that leads nowhere gets the same words, so it tells nothing of what is outside. */
    if (real || g_file_test(written, G_FILE_TEST_IS_SYMLINK))
        fault(error, FAULT_INPUT, "this link does not lead to a file in the submitted folder");
    else if (errno == EACCES)
        fault(error, FAULT_INPUT, "%s", g_strerror(errno));
    return NULL;
}

int folder_compare_names(const void *a, const void *b)
{
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

typedef struct {
    const char *root;
    bool recursive;
    char **unseen; /* NULL: a subfolder that cannot be listed is an error */
    size_t seen_below;
    GPtrArray *paths;
} Walk;

static bool list(Walk *walk, const char *below, GError **error);

static bool descend(Walk *walk, const char *relative, GError **error)
{
    if (!walk->unseen)
        return !walk->recursive || list(walk, relative, error);
    bool affordable = walk->seen_below < MOST_SURVEYED || strstr(relative, ".toolbox");
    if ((!affordable || !list(walk, relative, NULL)) && !*walk->unseen)
        *walk->unseen = g_strdup(relative);
    return true;
}

static bool list(Walk *walk, const char *below, GError **error)
{
    g_autofree char *path = g_build_filename(walk->root, below, NULL);
    if (observer)
        observer(path, observer_data);
    g_autoptr(GDir) folder = g_dir_open(path, 0, error);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        if (name[0] == '.')
            continue;
        g_autofree char *relative = g_build_filename(below, name, NULL);
        g_autofree char *whole = g_build_filename(path, name, NULL);
        struct stat info;
        walk->seen_below += *below != '\0';
        if (lstat(whole, &info) != 0 || !S_ISDIR(info.st_mode))
            g_ptr_array_add(walk->paths, g_steal_pointer(&relative));
        else if (!descend(walk, relative, error))
            return false;
    }
    return folder != NULL;
}

static GPtrArray *walk_sorted(Walk *walk, GError **error)
{
    g_autoptr(GPtrArray) paths = walk->paths = g_ptr_array_new_with_free_func(g_free);
    if (!list(walk, "", error))
        return NULL;
    g_ptr_array_sort(paths, folder_compare_names);
    return g_steal_pointer(&paths);
}

GPtrArray *folder_list(const char *root, bool recursive, GError **error)
{
    return walk_sorted(&(Walk){.root = root, .recursive = recursive}, error);
}

GPtrArray *folder_survey(const char *root, char **unseen, GError **error)
{
    return walk_sorted(&(Walk){.root = root, .unseen = unseen}, error);
}

char *folder_join(const char *origin, const char *path)
{
    return strcmp(origin, ".") == 0 ? g_strdup(path) : g_build_filename(origin, path, NULL);
}
