/* Tells each long job how many cores it may use now, and keeps what it says of its search. */
#include "dispatch/state.h"

static Attempt *long_job_of(Seat *seat)
{
    Attempt *attempt = g_queue_peek_head(&seat->jobs);
    return attempt && attempt->ticket.is_long ? attempt : NULL;
}

static void announce(Attempt *attempt)
{
    if (attempt->state != ATTEMPT_SENT || !attempt->seat->link ||
        attempt->told_cores == attempt->ticket.cores)
        return;
    attempt->told_cores = attempt->ticket.cores;
    g_autoptr(Message) grant = message_new("cores");
    json_set_number(grant->head, "id", attempt->id);
    json_set_number(grant->head, "cores", attempt->told_cores);
    link_send_message(attempt->seat->link, grant);
}

void cores_divide(Dispatcher *dispatcher)
{
    GPtrArray *seats = pool_seats(dispatcher->pool);
    g_autoptr(GPtrArray) tickets = g_ptr_array_new();
    gint64 now = g_get_monotonic_time();
    int free = dispatcher->config->jobs;
    for (guint i = 0; i < seats->len; i++) {
        Seat *seat = seats->pdata[i];
        Attempt *attempt = long_job_of(seat);
        if (attempt && seat->remote)
            scheduler_divide((Ticket *[]){&attempt->ticket}, 1, seat->cores, now);
        else if (attempt)
            g_ptr_array_add(tickets, &attempt->ticket);
        else if (seat->kind == SEAT_CORE && !seat->remote && seat->jobs.length)
            free--;
    }
    scheduler_divide((Ticket **)tickets->pdata, tickets->len, MAX(free, 1), now);
    for (guint i = 0; i < seats->len; i++)
        if (long_job_of(seats->pdata[i]))
            announce(long_job_of(seats->pdata[i]));
}

void cores_note_progress(Attempt *attempt, const cJSON *report)
{
    Progress *progress = &attempt->progress;
    gint64 now = g_get_monotonic_time(), states = json_int(report, "states", 0);
    gint64 since = progress->at_us ? progress->at_us : attempt->ticket.started_us;
    *progress = (Progress){
        .states = states,
        .rate = MAX(states - progress->states, 0) * 1e6 / MAX(now - since, 1),
        .depth = json_int(report, "depth", 0),
        .memory_mb = json_int(report, "memory_mb", 0),
        .hunting = json_flag(report, "hunting"),
        .at_us = now,
    };
    attempt->ticket.solo = !json_flag(report, "spreads");
}

cJSON *cores_describe_search(Seat *seat)
{
    const Attempt *attempt = long_job_of(seat);
    if (!attempt || !attempt->progress.states)
        return NULL;
    const Progress *progress = &attempt->progress;
    cJSON *search = cJSON_CreateObject();
    json_set_number(search, "states", progress->states);
    json_set_number(search, "rate", (gint64)progress->rate);
    json_set_number(search, "depth", progress->depth);
    json_set_number(search, "memory_mb", progress->memory_mb);
    json_set_number(search, "cores", attempt->ticket.cores);
    json_set_flag(search, "hunting", progress->hunting);
    return search;
}
