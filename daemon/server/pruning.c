#include "server/pruning.h"

#include "spind/fault.h"
#include "store/prune.h"

#define DAY_MS (24 * 3600 * 1000)

typedef struct {
    Server *server;
    Request *request;
    char *before;
    bool dry_run;
    Prune prune;
} Pruning;

static void remove_discarded(Server *server);

static void answer(const Pruning *pruning)
{
    cJSON *head = pruning->request->out->head;
    json_set_text(head, "before", pruning->before);
    json_set_flag(head, "dry_run", pruning->dry_run);
    json_set_number(head, "runs", pruning->prune.runs);
    json_set_number(head, "results", pruning->prune.results);
    json_set_number(head, "bytes", pruning->prune.bytes);
    request_answer(pruning->request);
}

static void finish(void *data, const GError *error)
{
    g_autofree Pruning *pruning = data;
    g_autofree char *before = pruning->before;
    Request *request = pruning->request;
    Server *server = pruning->server;
    server->pruning = false;
    if (!pruning->dry_run && *before)
        g_message("%" G_GINT64_FORMAT " runs from before %s UTC pruned by %s%s%s",
                  pruning->prune.runs, before, request ? request->caller->name : "prune_after_days",
                  error ? ", until: " : "", error ? error->message : "");
    if (request && error)
        request_refuse(request, error);
    else if (request)
        answer(pruning);
    remove_discarded(server);
}

static bool count(Db *db, void *data, G_GNUC_UNUSED GError **error)
{
    prune_count(db, &((Pruning *)data)->prune);
    return true;
}

static bool step(Db *db, void *data, G_GNUC_UNUSED GError **error)
{
    prune_step(db, &((Pruning *)data)->prune);
    return true;
}

/* Only now does the file shrink. */
static bool checkpoint(Db *db, G_GNUC_UNUSED void *data, G_GNUC_UNUSED GError **error)
{
    db_checkpoint(db);
    return true;
}

static void after_step(void *data, const GError *error)
{
    Pruning *pruning = data;
    Server *server = pruning->server;
    g_autoptr(GError) stopping =
        server->stopping ? g_error_new(FAULT, FAULT_UNAVAILABLE, "spind is stopping") : NULL;
    if (error || stopping)
        finish(pruning, error ? error : stopping);
    else if (prune_is_done(&pruning->prune))
        store_call(server->store, STORE_UPKEEP, checkpoint, finish, pruning);
    else
        store_call(server->store, STORE_WRITE, step, after_step, pruning);
}

void pruning_start(Server *server, GDateTime *before, bool dry_run, Request *request)
{
    if (server->pruning) {
        g_autoptr(GError) busy = g_error_new(FAULT, FAULT_UNAVAILABLE, "a prune is under way");
        if (request)
            request_refuse(request, busy);
        return;
    }
    server->pruning = true;
    Pruning *pruning = g_new(Pruning, 1);
    char *time = before ? g_date_time_format(before, "%F %T") : g_strdup("");
    *pruning = (Pruning){server, request, time, dry_run, {.before = time}};
    if (dry_run)
        store_call(server->store, STORE_SLOW, count, finish, pruning);
    else
        after_step(pruning, NULL);
}

/* A prune that is under way may already be past them. */
static void remove_discarded(Server *server)
{
    if (!server->has_discarded || server->pruning)
        return;
    server->has_discarded = false;
    pruning_start(server, NULL, false, NULL);
}

typedef struct {
    Server *server;
    gint64 run;
    bool found;
} Discarding;

static bool discard(Db *db, void *data, G_GNUC_UNUSED GError **error)
{
    Discarding *discarding = data;
    arrival_discard(db, discarding->run);
    discarding->found = prune_has_marked(db);
    return true;
}

static void after_discard(void *data, G_GNUC_UNUSED const GError *error)
{
    g_autofree Discarding *discarding = data;
    discarding->server->has_discarded |= discarding->found;
    remove_discarded(discarding->server);
}

void pruning_discard(Server *server, gint64 run)
{
    store_call(server->store, STORE_WRITE, discard, after_discard,
               g_memdup2(&(Discarding){server, run, false}, sizeof(Discarding)));
}

void pruning_by_the_clock(void *data)
{
    Server *server = data;
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autoptr(GDateTime) before = g_date_time_add_days(now, -server->config->prune_after_days);
    if (before)
        pruning_start(server, before, false, NULL);
    timer_start(server->prune, DAY_MS);
}
