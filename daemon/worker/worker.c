#include "worker/worker.h"

#include "worker/guest.h"
#include "worker/inbox.h"
#include "worker/memo.h"
#include "worker/tool_cache.h"

#include <errno.h>
#include <mimalloc.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#define LARGE_KB (64 * 1024)
#define LAST_WORDS_US 500000
#define TOOL_CHECK_INTERVAL_US 20000

typedef struct {
    Site site;
    Inbox *inbox;
    const char *state;
    bool remote;
    cJSON *toolset;
    char *cache;
    gint64 tools_checked_us;
} Worker;

/* Announces the toolset, at the start and before the first job that runs on a changed one. */
static void refresh_tools(Worker *worker)
{
    gint64 now = g_get_monotonic_time();
    if (worker->toolset && now - worker->tools_checked_us < TOOL_CHECK_INTERVAL_US)
        return;
    worker->tools_checked_us = now;
    if (worker->toolset && !tools_changed(worker->site.config, worker->toolset))
        return;
    cJSON_Delete(worker->toolset);
    g_free(worker->cache);
    worker->site.toolset = worker->toolset = tools_probe(worker->site.config);
    worker->site.cache = worker->cache = tool_cache_open(worker->state, worker->toolset);

    g_autoptr(Message) hello = message_new("hello");
    g_autofree char *program = tools_stamp(OWN_PROGRAM);
    json_set_number(hello->head, "protocol", PROTOCOL_VERSION);
    json_set_text(hello->head, "program", program);
    json_set_text(hello->head, "host", g_get_host_name());
    if (worker->remote)
        guest_describe_node(hello->head, worker->site.config);
    json_set_copy(hello->head, "tools", worker->toolset);
    inbox_send(worker->inbox, hello);
}

/* A stage's peak memory starts from ours, so a large job must leave no mark. */
static void shrink(void)
{
    struct rusage usage;
    if (getrusage(RUSAGE_SELF, &usage) != 0 || usage.ru_maxrss < LARGE_KB)
        return;
    mi_collect(true);
    g_autoptr(GBytes) reset_peak = g_bytes_new_static("5", 1);
    file_write("/proc/self/clear_refs", reset_peak, NULL);
}

/* Slurm ends an allocation by signalling its processes one by one. If a stage was hit first, our
 * turn must come before the daemon can take its death for the job's result. */
static void await_own_end(const Message *reply)
{
    json_each (stage, json_get(reply->head, "stages"))
        if (json_is(stage, "ended_by", "signal") || json_int(stage, "exit", 0) == 128 + SIGTERM) {
            g_usleep(LAST_WORDS_US);
            return;
        }
}

static void serve(Worker *worker, JobHandler *handle)
{
    worker->site.gauge_fd = gauge_create();
    worker->site.gauge = gauge_map(worker->site.gauge_fd);
    if (!worker->site.gauge)
        g_error("cannot make shared memory: %s", g_strerror(errno));
    Inbox *inbox = worker->inbox = inbox_open(STDIN_FILENO, worker->remote, worker->site.gauge);
    worker->site.cancel_fd = inbox_cancel_fd(inbox);
    worker->site.memo = memo_new();
    refresh_tools(worker);
    for (Message *request; (request = inbox_take(inbox));) {
        refresh_tools(worker);
        Message *reply = handle(&worker->site, request);
        if (worker->remote)
            await_own_end(reply);
        inbox_send(inbox, reply);
        message_free(reply);
        message_free(request);
        memo_trim(worker->site.memo);
        shrink();
    }
    memo_free(worker->site.memo);
    inbox_close(inbox);
}

int worker_main(JobHandler *handle)
{
    /* The daemon decides when we stop, by closing our input. */
    prctl(PR_SET_NAME, "spind-worker");
    signal(SIGPIPE, SIG_IGN);
    signal(SIGINT, SIG_IGN);
    g_autoptr(GError) error = NULL;
    g_autoptr(Message) setup = message_receive(STDIN_FILENO, &error);
    bool remote = setup && !json_text(setup->head, "state");
    if (remote)
        guest_adapt_settings(json_get(setup->head, "config"));
    g_autoptr(Config) config =
        setup ? config_from_json(json_get(setup->head, "config"), &error) : NULL;
    g_autofree char *own_state =
        config && remote ? guest_move_in(config->slurm.scratch, &error) : NULL;
    if (!config || (remote && !own_state)) {
        g_printerr("spind worker: %s\n", error->message);
        return EXIT_FAILURE;
    }
    g_autofree char *scratch = remote ? g_build_filename(own_state, "scratch", NULL)
                                      : g_strdup(json_text(setup->head, "scratch"));
    Worker worker = {.site = {.config = config, .scratch = scratch},
                     .state = remote ? own_state : json_text(setup->head, "state"),
                     .remote = remote};
    serve(&worker, handle);
    folder_remove(worker.site.scratch);
    cJSON_Delete(worker.toolset);
    g_free(worker.cache);
    return EXIT_SUCCESS;
}
