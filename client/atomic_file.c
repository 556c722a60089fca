#include "atomic_file.h"

#include "spind/fault.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static bool complain(const AtomicFile *file, GError **error)
{
    return fault(error, FAULT_INPUT, "cannot write %s: %s", file->path, g_strerror(errno));
}

static char *temporary_name(const AtomicFile *file)
{
    return g_strdup_printf("%s.%08x.part", file->path, g_random_int());
}

bool atomic_file_open(AtomicFile *file, const char *path, GError **error)
{
    struct stat info;
    file->path = g_strdup(path);
    if (stat(path, &info) == 0 && !S_ISREG(info.st_mode))
        return fault(error, FAULT_INPUT, "%s exists and is not a regular file", path);
    g_autofree char *folder = g_path_get_dirname(path);
    int fd = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600);
    if (fd < 0 && errno == EOPNOTSUPP) {
        file->temporary = temporary_name(file);
        fd = open(file->temporary, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0600);
    }
    file->stream = fd >= 0 ? fdopen(fd, "wb") : NULL;
    return file->stream || complain(file, error);
}

/* A link cannot replace a file, so it goes beside it first. */
static bool give_name(AtomicFile *file)
{
    g_autofree char *descriptor = g_strdup_printf("/proc/self/fd/%d", fileno(file->stream));
    file->temporary = temporary_name(file);
    return linkat(AT_FDCWD, descriptor, AT_FDCWD, file->temporary, AT_SYMLINK_FOLLOW) == 0;
}

bool atomic_file_commit(AtomicFile *file, GError **error)
{
    if (fflush(file->stream) != 0 || fsync(fileno(file->stream)) != 0 ||
        (!file->temporary && !give_name(file)) || rename(file->temporary, file->path) != 0)
        return complain(file, error);
    g_clear_pointer(&file->temporary, g_free);
    g_autofree char *folder = g_path_get_dirname(file->path);
    int fd = open(folder, O_RDONLY | O_CLOEXEC);
    if (fd >= 0) {
        fsync(fd);
        close(fd);
    }
    return true;
}

void atomic_file_clear(AtomicFile *file)
{
    if (file->stream)
        fclose(file->stream);
    if (file->temporary)
        unlink(file->temporary);
    g_free(file->temporary);
    g_free(file->path);
}
