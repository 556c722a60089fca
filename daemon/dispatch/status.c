#include "dispatch/state.h"

static bool may_see(const Caller *caller, guint32 uid)
{
    return caller->staff || caller->uid == uid;
}

static void describe_seat(Seat *seat, const Caller *caller, cJSON *into)
{
    const Ticket *ticket = g_queue_peek_head(&seat->jobs);
    json_set_text(into, "name", seat->name);
    json_set_text(into, "host", seat->host);
    json_set_text(into, "state",
                  !seat->tools    ? "starting"
                  : !ticket       ? "idle"
                  : ticket->cores ? "busy"
                                  : "paused");
    if (ticket && ticket->run && may_see(caller, ticket->uid)) {
        json_set_number(into, "run", ticket->run);
        json_set_number(into, "seconds", (g_get_monotonic_time() - ticket->started_us) / 1e6);
        cJSON *search = sharing_describe_search(seat);
        if (search)
            json_set(into, "search", search);
    }
}

cJSON *dispatcher_searches(const Dispatcher *dispatcher, gint64 run)
{
    cJSON *searches = cJSON_CreateArray();
    GPtrArray *seats = pool_seats(dispatcher->pool);
    for (guint i = 0; i < seats->len; i++) {
        const Attempt *attempt = attempt_in_progress(seats->pdata[i]);
        bool awaited = false;
        for (guint j = 0; attempt && j < attempt->waiters->len; j++)
            awaited = awaited || g_array_index(attempt->waiters, Pending, j).run == run;
        cJSON *search = awaited ? sharing_describe_search(seats->pdata[i]) : NULL;
        if (search)
            cJSON_AddItemToArray(searches, search);
    }
    return searches;
}

static int by_id(const void *a, const void *b)
{
    gint64 difference = ((const LiveRun *)a)->id - ((const LiveRun *)b)->id;
    return (difference > 0) - (difference < 0);
}

cJSON *dispatcher_status(const Dispatcher *dispatcher, const Caller *caller)
{
    cJSON *status = cJSON_CreateObject();
    GPtrArray *seats = pool_seats(dispatcher->pool);
    unsigned busy = 0, other_runs = 0, other_jobs = 0;
    cJSON *workers = json_set_array(status, "workers");
    for (guint i = 0; i < seats->len; i++) {
        Seat *seat = seats->pdata[i];
        if (seat->kind == SEAT_RESERVE ? seat->jobs.length > 0 : seat_is_manned(seat))
            describe_seat(seat, caller, json_append_object(workers));
        busy += seat->jobs.length > 0;
    }

    cJSON *runs = json_set_array(status, "runs");
    g_autoptr(GList) live = g_list_sort(g_hash_table_get_values(dispatcher->runs), by_id);
    for (GList *link = live; link; link = link->next) {
        const LiveRun *run = link->data;
        if (may_see(caller, run->uid)) {
            json_set_number(json_append_object(runs), "run", run->id);
        } else {
            other_runs++;
            other_jobs += run->awaited;
        }
    }
    cJSON *others = json_set_object(status, "others");
    json_set_number(others, "runs", other_runs);
    json_set_number(others, "jobs", other_jobs);
    json_set(status, "cluster", pool_cluster_status(dispatcher->pool));
    json_set_number(status, "cores", dispatcher->config->jobs);
    json_set_number(status, "running", busy);
    json_set_number(status, "queued", scheduler_waiting(dispatcher->scheduler));
    json_set_flag(status, "waiting_for_disk",
                  dispatcher->told_of_pause && !dispatcher_is_idle(dispatcher));
    return status;
}
