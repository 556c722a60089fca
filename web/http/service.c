#include "http/service.h"

#include "http/exchange.h"

#include <errno.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#define MOST_CONNECTIONS 2048U
#define IDLE_SECONDS 120U

static enum MHD_Result on_request(void *service, struct MHD_Connection *connection,
                                  const char *path, const char *method,
                                  G_GNUC_UNUSED const char *version, const char *data, size_t *size,
                                  void **exchange)
{
    if (!*exchange)
        return exchange_begin(*exchange = exchange_new(service, connection), method, path);
    if (!*size)
        return exchange_answer(*exchange);
    size_t taken = *size;
    *size = 0;
    return exchange_receive(*exchange, data, taken);
}

static void on_completed(G_GNUC_UNUSED void *service,
                         G_GNUC_UNUSED struct MHD_Connection *connection, void **exchange,
                         G_GNUC_UNUSED enum MHD_RequestTerminationCode why)
{
    g_clear_pointer(exchange, exchange_free);
}

/* A name may hold a slash, so a path is split first and unescaped afterwards. */
static size_t leave_escaped(G_GNUC_UNUSED void *unused,
                            G_GNUC_UNUSED struct MHD_Connection *connection, char *text)
{
    return strlen(text);
}

static void service_free(Service *service)
{
    close(service->model->wake_fd);
    client_free(service->model);
    turns_free(service->turns);
    g_free(service);
}

Service *service_start(int fd, const Door *door, Nursery *nursery, const char *socket,
                       GError **error)
{
    Service *service = g_new(Service, 1);
    *service = (Service){NULL, door, nursery, turns_new(), client_new(socket)};
    service->model->never_reconnect = service->model->interruptible = true;
    service->model->wake_fd = eventfd(0, EFD_CLOEXEC);
    /* With a channel to wake the thread, a socket that systemd owns is never shut down. */
    service->http = MHD_start_daemon(
        MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_ITC, 0, NULL, NULL,
        on_request, service, MHD_OPTION_LISTEN_SOCKET, fd, MHD_OPTION_CONNECTION_LIMIT,
        MOST_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT, IDLE_SECONDS, MHD_OPTION_NOTIFY_COMPLETED,
        on_completed, service, MHD_OPTION_UNESCAPE_CALLBACK, leave_escaped, NULL, MHD_OPTION_END);
    if (service->http)
        return service;
    fault(error, FAULT_INTERNAL, "cannot start the HTTP server: %s", g_strerror(errno));
    service_free(service);
    return NULL;
}

void service_stop(Service *service)
{
    eventfd_write(service->model->wake_fd, 1);
    MHD_stop_daemon(service->http);
    service_free(service);
}
