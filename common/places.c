#include "spind/places.h"

#include "spind/fault.h"

#include <errno.h>
#include <sys/socket.h>
#include <unistd.h>

char *places_private_state(void)
{
    return g_build_filename(g_get_user_state_dir(), "spind", NULL);
}

char *places_private_socket(void)
{
    return g_build_filename(g_get_user_runtime_dir(), "spind", "spind.sock", NULL);
}

char *places_private_config(void)
{
    return g_build_filename(g_get_user_config_dir(), "spind", "spind.json", NULL);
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
