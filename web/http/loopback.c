#include "http/loopback.h"

#include "commands/web.h"
#include "spind/places.h"
#include "terminal.h"

#include <errno.h>
#include <netinet/in.h>
#include <string.h>
#include <sys/random.h>

#define SECRET_LENGTH 40

static char *private_path(const char *name)
{
    g_autofree char *socket = places_private_socket();
    g_autofree char *folder = g_path_get_dirname(socket);
    g_mkdir_with_parents(folder, 0700);
    return g_build_filename(folder, name, NULL);
}

static bool write_private(const char *path, const char *text, GError **error)
{
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, error);
}

static bool find_secret(Loopback *loopback, GError **error)
{
    g_autofree char *path = private_path("web.secret");
    if (g_file_get_contents(path, &loopback->secret, NULL, NULL) &&
        strlen(loopback->secret) == SECRET_LENGTH)
        return true;
    guint8 noise[SECRET_LENGTH];
    if (getrandom(noise, sizeof noise, 0) != sizeof noise)
        return fault(error, FAULT_INTERNAL, "cannot get random bytes: %s", g_strerror(errno));
    g_free(loopback->secret);
    loopback->secret = g_compute_checksum_for_data(G_CHECKSUM_SHA256, noise, sizeof noise);
    loopback->secret[SECRET_LENGTH] = '\0';
    return write_private(path, loopback->secret, error);
}

static bool bind_port(int fd, int port)
{
    struct sockaddr_in address = {AF_INET, htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    return bind(fd, (struct sockaddr *)&address, sizeof address) == 0;
}

bool loopback_open(Loopback *loopback, int port, GError **error)
{
    int fd = loopback->fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    bool bound = port == WEB_ANY_PORT ? bind_port(fd, WEB_USUAL_PORT) || bind_port(fd, 0)
                                      : bind_port(fd, port);
    struct sockaddr_in address = {0};
    if (!bound || listen(fd, SOMAXCONN) != 0 ||
        getsockname(fd, (struct sockaddr *)&address, &(socklen_t){sizeof address}) != 0)
        return fault(error, FAULT_INPUT, "cannot listen on port %d: %s", MAX(port, 0),
                     g_strerror(errno));
    loopback->port = ntohs(address.sin_port);
    if (!find_secret(loopback, error))
        return false;
    loopback->link =
        g_strdup_printf("http://127.0.0.1:%d/?token=%s", loopback->port, loopback->secret);
    return true;
}

/* Every user can read a command line, so the browser gets a private file that leads to the link. */
void loopback_show(const Loopback *loopback)
{
    if (!g_getenv("DISPLAY") && !g_getenv("WAYLAND_DISPLAY") && !g_getenv("BROWSER"))
        return;
    g_autoptr(GError) error = NULL;
    g_autofree char *path = private_path("web.html");
    g_autofree char *page = g_strdup_printf(
        "<!doctype html><meta http-equiv=refresh content=\"0; url=%s\">\n", loopback->link);
    if (!write_private(path, page, &error) ||
        !g_spawn_async(NULL, (char *[]){"xdg-open", path, NULL}, NULL,
                       G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL,
                       NULL, NULL, NULL, &error))
        terminal_complain("open the link yourself; no browser was started: %s", error->message);
}

void loopback_clear(Loopback *loopback)
{
    g_free(loopback->secret);
    g_free(loopback->link);
}
