/* spind-web, which `spinctl web` becomes. */
#include "commands/web.h"
#include "http/loopback.h"
#include "http/service.h"
#include "spind/listener.h"
#include "terminal.h"

#include <locale.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <systemd/sd-daemon.h>

static sem_t stop_wanted;

static void on_signal(G_GNUC_UNUSED int number)
{
    sem_post(&stop_wanted);
}

/* The signals are not blocked, since a private daemon and the browser would inherit that. */
static void catch_signals(void)
{
    struct sigaction stop = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sem_init(&stop_wanted, false, 0);
    sigaction(SIGINT, &stop, NULL);
    sigaction(SIGTERM, &stop, NULL);
    sigaction(SIGCHLD, &(struct sigaction){.sa_flags = SA_NOCLDWAIT}, NULL);
}

static void await_stop(Service *service)
{
    while (sem_wait(&stop_wanted) != 0)
        continue;
    service_stop(service);
}

static bool serve_class(const Cli *cli, const WebOptions *options, Nursery *nursery, GError **error)
{
    g_auto(Listener) listener = {0};
    g_auto(Door) door = {0};
    Service *service =
        door_for_class(&door, options, error) && listener_open(&listener, options->listen, error)
            ? service_start(listener.fd, &door, nursery, cli->socket, error)
            : NULL;
    if (!service)
        return false;
    sd_notify(false, "READY=1");
    terminal_complain("serving %s at %s", options->origin, options->listen);
    await_stop(service);
    return true;
}

static bool serve_caller(Cli *cli, const WebOptions *options, Nursery *nursery, GError **error)
{
    g_auto(Loopback) loopback = {0};
    g_auto(Door) door = {0};
    if (!loopback_open(&loopback, options->port, error))
        return false;
    door_for_caller(&door, loopback.port, loopback.secret);
    Service *service = service_start(loopback.fd, &door, nursery, cli->socket, error);
    if (!service)
        return false;
    g_autoptr(cJSON) json = cJSON_CreateObject();
    json_set_text(json, "link", loopback.link);
    if (!cli_print_json(cli, json))
        puts(loopback.link);
    fflush(stdout);
    if (!options->no_open)
        loopback_show(&loopback);
    await_stop(service);
    return true;
}

static bool serve(Cli *cli, GError **error)
{
    g_auto(WebOptions) options = {0};
    if (!web_options_parse(cli, &options, error))
        return false;
    /* Before there is any thread, socket or secret for a child to inherit. */
    g_autoptr(Nursery) nursery = nursery_start(error);
    catch_signals();
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
    return nursery && (options.listen ? serve_class(cli, &options, nursery, error)
                                      : serve_caller(cli, &options, nursery, error));
}

int main(G_GNUC_UNUSED int argc, char **argv)
{
    setlocale(LC_CTYPE, "C.UTF-8");
    signal(SIGPIPE, SIG_IGN);
    g_autoptr(GError) error = NULL;
    g_auto(Cli) cli = {&command_web, .argv = g_strdupv(argv)};
    if (serve(&cli, &error))
        return EXIT_SUCCESS;
    terminal_complain("%s", error->message);
    return EXIT_TROUBLE;
}
