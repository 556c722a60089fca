/* Tells each long job how many cores it may use now, and keeps what it says of its search. */
#include "dispatch/state.h"

static Assignment *long_job_of(Seat *seat)
{
    Assignment *assignment = g_queue_peek_head(&seat->jobs);
    return assignment && assignment->ticket.is_long ? assignment : NULL;
}

static void announce(Assignment *assignment)
{
    if (assignment->state != ASSIGNMENT_SENT || !assignment->seat->link ||
        assignment->told_cores == assignment->ticket.cores)
        return;
    assignment->told_cores = assignment->ticket.cores;
    g_autoptr(Message) grant = message_new("cores");
    json_set_number(grant->head, "id", assignment->id);
    json_set_number(grant->head, "cores", assignment->told_cores);
    link_send_message(assignment->seat->link, grant);
}

void cores_divide(Dispatcher *dispatcher)
{
    GPtrArray *seats = pool_seats(dispatcher->pool);
    g_autoptr(GPtrArray) tickets = g_ptr_array_new();
    gint64 now = g_get_monotonic_time();
    int free = dispatcher->config->jobs;
    for (guint i = 0; i < seats->len; i++) {
        Seat *seat = seats->pdata[i];
        Assignment *assignment = long_job_of(seat);
        if (assignment && seat->remote)
            scheduler_divide((Ticket *[]){&assignment->ticket}, 1, seat->cores, now);
        else if (assignment)
            g_ptr_array_add(tickets, &assignment->ticket);
        else if (seat->kind == SEAT_CORE && !seat->remote && seat->jobs.length)
            free--;
    }
    scheduler_divide((Ticket **)tickets->pdata, tickets->len, MAX(free, 1), now);
    for (guint i = 0; i < seats->len; i++)
        if (long_job_of(seats->pdata[i]))
            announce(long_job_of(seats->pdata[i]));
}

void cores_note_progress(Assignment *assignment, const cJSON *report)
{
    Progress *progress = &assignment->progress;
    gint64 now = g_get_monotonic_time(), states = json_int(report, "states", 0);
    gint64 since = progress->at_us ? progress->at_us : assignment->ticket.started_us;
    *progress = (Progress){
        .states = states,
        .rate = MAX(states - progress->states, 0) * 1e6 / MAX(now - since, 1),
        .depth = json_int(report, "depth", 0),
        .memory_mb = json_int(report, "memory_mb", 0),
        .hunting = json_flag(report, "hunting"),
        .at_us = now,
    };
    assignment->ticket.solo = !json_flag(report, "spreads");
}

cJSON *cores_describe_search(Seat *seat)
{
    const Assignment *assignment = long_job_of(seat);
    if (!assignment || !assignment->progress.states)
        return NULL;
    const Progress *progress = &assignment->progress;
    cJSON *search = cJSON_CreateObject();
    json_set_number(search, "states", progress->states);
    json_set_number(search, "rate", (gint64)progress->rate);
    json_set_number(search, "depth", progress->depth);
    json_set_number(search, "memory_mb", progress->memory_mb);
    json_set_number(search, "cores", assignment->ticket.cores);
    json_set_flag(search, "hunting", progress->hunting);
    return search;
}
