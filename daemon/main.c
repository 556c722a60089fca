#include "checkers/perform.h"
#include "checkers/spin/parallel/program.h"
#include "doctor/doctor.h"
#include "log.h"
#include "pool/slurm/keeper.h"
#include "server/identity.h"
#include "server/server.h"
#include "spind/fault.h"
#include "spind/listener.h"
#include "spind/places.h"
#include "state_folder.h"
#include "worker/sandbox.h"
#include "worker/worker.h"

#include <locale.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>

#define EXIT_MISUSE 2
#define UNSET G_MININT

typedef struct {
    char *config, *socket, *state;
    int jobs, idle_seconds;
    gboolean version;
} Options;

static void options_clear(Options *options)
{
    g_free(options->config);
    g_free(options->socket);
    g_free(options->state);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

static bool parse_options(int argc, char **argv, Options *options, GError **error)
{
    const GOptionEntry entries[] = {
        {"config", 0, 0, G_OPTION_ARG_FILENAME, &options->config, "Read the configuration", "FILE"},
        {"socket", 0, 0, G_OPTION_ARG_FILENAME, &options->socket, "Listen here", "PATH"},
        {"state", 0, 0, G_OPTION_ARG_FILENAME, &options->state, "Keep everything here", "DIR"},
        {"jobs", 0, 0, G_OPTION_ARG_INT, &options->jobs, "Cores to use (default: all)", "N"},
        {"exit-idle", 0, 0, G_OPTION_ARG_INT, &options->idle_seconds,
         "Exit after this long without a client or a job", "SECONDS"},
        {"version", 0, 0, G_OPTION_ARG_NONE, &options->version, "Print the version", NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GOptionContext) context = g_option_context_new("- the verification server");
    g_option_context_add_main_entries(context, entries, NULL);
    g_option_context_set_description(
        context, "Without --socket and --state it serves this user alone, where spinctl looks.\n\n"
                 "Example:\n  spind --socket /run/spind/spind.sock --state /var/lib/spind\n");
    if (!g_option_context_parse(context, &argc, &argv, error))
        return false;
    if ((options->jobs < 0 && options->jobs != UNSET) || options->idle_seconds < 0)
        return fault(error, FAULT_INPUT, "--jobs and --exit-idle cannot be negative");
    return argc == 1 || fault(error, FAULT_INPUT, "unexpected argument \"%s\"", argv[1]);
}

static void prepare_process(void)
{
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
    }
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    log_start();
}

static char *absolute(const char *given, char *(*otherwise)(void))
{
    return given ? g_canonicalize_filename(given, NULL) : otherwise();
}

static bool serve(const Options *options, GError **error)
{
    g_autoptr(Config) config = config_load(options->config, error);
    if (!config || !identity_check_group(config->staff_group, error))
        return false;
    if (options->jobs != UNSET)
        config->jobs = options->jobs;
    if (config->jobs == 0 && config->slurm.workers == 0)
        return fault(error, FAULT_INPUT, "jobs must be at least 1 unless \"slurm\" is set");

    g_autofree char *state = absolute(options->state, places_private_state);
    g_autofree char *socket = options->socket ? g_strdup(options->socket) : places_private_socket();
    g_autofree char *socket_folder = g_path_get_dirname(socket);
    g_auto(Listener) listener = {0};
    prepare_process();
    g_mkdir_with_parents(socket_folder, options->socket ? 0755 : 0700);
    if (!options->socket)
        chmod(socket_folder, 0700);
    umask(0077);
    if (!state_folder_claim(state, socket, error))
        return false;
    bool served = listener_open(&listener, socket, error) &&
                  server_run(config, state, listener.fd, options->idle_seconds, error);
    /* A private daemon's folder stays with its host, so that each host always shows one history. */
    if (options->state)
        state_folder_unbind(state);
    return served;
}

static Message *handle_job(const Site *site, const Message *request)
{
    return json_is(request->head, "type", "doctor") ? doctor_examine(site)
                                                    : perform_job(site, request);
}

int main(int argc, char **argv)
{
    /* So that ? in a --test pattern matches a character, not a byte. */
    setlocale(LC_CTYPE, "C.UTF-8");
    if (argc == 2 && strcmp(argv[1], WORKER_FLAG) == 0)
        return worker_main(handle_job);
    if (argc > 2 && strcmp(argv[1], KEEPER_FLAG) == 0)
        return keeper_main(argv + 2);
    if (argc == 2 && strcmp(argv[1], SANDBOX_FLAG) == 0)
        return sandbox_main(perform_job);
    if (argc > 2 && strcmp(argv[1], PARALLEL_FLAG) == 0)
        return parallel_main(argc - 1, argv + 1);

    g_auto(Options) options = {.jobs = UNSET};
    g_autoptr(GError) error = NULL;
    if (parse_options(argc, argv, &options, &error)) {
        if (options.version)
            g_print("spind %s\n", SPIND_VERSION);
        if (options.version || serve(&options, &error))
            return EXIT_SUCCESS;
    }
    g_printerr("spind: %s\n", error->message);
    return EXIT_MISUSE;
}
