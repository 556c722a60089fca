#include "spind/places.h"

#include "spind/fault.h"

#include <errno.h>
#include <linux/magic.h>
#include <sys/socket.h>
#include <sys/vfs.h>
#include <unistd.h>

#define LUSTRE_MAGIC 0x0BD00BD0
#define GPFS_MAGIC 0x47504653
#define BEEGFS_MAGIC 0x19830326

bool places_is_shared(const char *path)
{
    static const guint32 SHARED[] = {NFS_SUPER_MAGIC,   CIFS_SUPER_MAGIC, SMB2_SUPER_MAGIC,
                                     AFS_SUPER_MAGIC,   AFS_FS_MAGIC,     CEPH_SUPER_MAGIC,
                                     OCFS2_SUPER_MAGIC, V9FS_MAGIC,       FUSE_SUPER_MAGIC,
                                     LUSTRE_MAGIC,      GPFS_MAGIC,       BEEGFS_MAGIC};
    struct statfs disk;
    if (statfs(path, &disk) != 0) {
        g_autofree char *parent = g_path_get_dirname(path);
        return !g_str_equal(parent, path) && places_is_shared(parent);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(SHARED); i++)
        if ((guint32)disk.f_type == SHARED[i])
            return true;
    return false;
}

char *places_bind_to_host(const char *state)
{
    if (!places_is_shared(state))
        return NULL;
    g_autofree char *link = g_build_filename(state, STATE_HOST, NULL);
    g_mkdir_with_parents(state, 0700);
    g_autofree char *host = symlink(g_get_host_name(), link) ? g_file_read_link(link, NULL) : NULL;
    return g_strcmp0(host, g_get_host_name()) ? g_steal_pointer(&host) : NULL;
}

char *places_private_state(void)
{
    g_autofree char *usual = g_build_filename(g_get_user_state_dir(), "spind", NULL);
    g_autofree char *other = places_bind_to_host(usual);
    return other ? g_build_filename(usual, "hosts", g_get_host_name(), NULL)
                 : g_steal_pointer(&usual);
}

/* Without a runtime folder it lies in the home, where another host would take it for a dead one. */
char *places_private_socket(void)
{
    const char *runtime = g_get_user_runtime_dir();
    return g_strdup_printf("%s/spind/%s.sock", runtime,
                           places_is_shared(runtime) ? g_get_host_name() : "spind");
}

char *places_private_config(void)
{
    return g_build_filename(g_get_user_config_dir(), "spind", "spind.json", NULL);
}

char *places_program(const char *name)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(self ? self : ".");
    return g_build_filename(folder, name, NULL);
}

bool places_address(const char *path, struct sockaddr_un *address, GError **error)
{
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    return g_strlcpy(address->sun_path, path, sizeof address->sun_path) <
               sizeof address->sun_path ||
           fault(error, FAULT_INPUT, "%s: a socket's path may have at most %zu bytes", path,
                 sizeof address->sun_path - 1);
}

int places_connect(const char *path, GError **error)
{
    struct sockaddr_un address;
    if (!places_address(path, &address, error))
        return -1;
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (fd >= 0 && connect(fd, (struct sockaddr *)&address, sizeof address) == 0)
        return fd;
    fault(error, errno == EACCES ? FAULT_DENIED : FAULT_UNAVAILABLE, "cannot reach spind at %s: %s",
          path, g_strerror(errno));
    if (fd >= 0)
        close(fd);
    return -1;
}
