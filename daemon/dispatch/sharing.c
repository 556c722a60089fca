/* Who gets which seat, and how much of a machine's memory and cores. The scheduler knows whose turn
 * it is; this tells it what each seat can take, and adds seats when long jobs hold all the cores.
 */
#include "dispatch/state.h"

static Attempt *long_job_of(Seat *seat)
{
    Attempt *attempt = g_queue_peek_head(&seat->jobs);
    return attempt && attempt->ticket.is_long ? attempt : NULL;
}

static int free_mb(const Machine *machine)
{
    int free = machine->total_mb - machine->reserved_mb;
    return machine->node ? MIN(free, free_mb(machine->node)) : free;
}

/* One share is for the reserve. */
static int share_mb(const Machine *machine)
{
    int share = MAX(machine->total_mb / (machine->cores + 1), LEAST_SHARE_MB);
    return machine->node ? MIN(share, share_mb(machine->node)) : share;
}

/* In the reserve, a job makes do with less than a share if it must. */
static int memory_for(const Config *config, const Machine *machine, SeatKind kind, bool hungry)
{
    int most = MIN(config->most_memory_mb, machine->total_mb), share = share_mb(machine);
    if (kind == SEAT_RESERVE)
        share = CLAMP(free_mb(machine), LEAST_SHARE_MB, share);
    return hungry ? most : MIN(most, share);
}

void sharing_reserve_memory(const Attempt *attempt, int sign)
{
    for (Machine *machine = attempt->seat->machine; machine; machine = machine->node)
        machine->reserved_mb += attempt->ticket.is_long ? sign * attempt->memory_mb : 0;
}

/* A job that has run out of memory is not sent where it would get less than here. */
static bool offers_enough(const Config *config, const Machine *machine)
{
    return config->jobs == 0 ||
           machine->total_mb >= MIN(config->most_memory_mb, config->total_memory_mb);
}

static Vacancy vacancy_at(const Dispatcher *dispatcher, const Machine *machine, SeatKind kind)
{
    const Config *config = dispatcher->config;
    int free = free_mb(machine), wanted = memory_for(config, machine, kind, false);
    return (Vacancy){
        .express = kind == SEAT_EXPRESS,
        .reserve = kind == SEAT_RESERVE ? dispatcher->held_cores + 1 : 0,
        .fits_another = wanted + MIN(wanted, LEAST_SHARE_MB) <= free,
        .fits_long = wanted <= free,
        .fits_hungry =
            offers_enough(config, machine) && memory_for(config, machine, kind, true) <= free,
    };
}

static bool fill_seat(Dispatcher *dispatcher, Seat *seat)
{
    Vacancy vacancy = vacancy_at(dispatcher, seat->machine, seat->kind);
    vacancy.ahead = seat->jobs.length > 0;
    Attempt *attempt =
        (Attempt *)scheduler_next(dispatcher->scheduler, vacancy, g_get_monotonic_time());
    if (!attempt)
        return false;
    attempt->memory_mb =
        memory_for(dispatcher->config, seat->machine, seat->kind, attempt->ticket.hungry);
    attempt_start(attempt, seat);
    dispatcher_note_start(dispatcher, attempt->ticket.run);
    return true;
}

/* Whether a long job sits in each seat that stands for its cores. */
static bool is_held(const Machine *machine)
{
    for (guint i = 0; i < machine->seats->len; i++) {
        Seat *seat = machine->seats->pdata[i];
        if (seat->kind == SEAT_CORE && (!seat->tools || !long_job_of(seat)))
            return false;
    }
    return machine->cores > 0;
}

static double crowding_of(const Machine *machine)
{
    double long_jobs = 0;
    for (guint i = 0; i < machine->seats->len; i++)
        long_jobs += long_job_of(machine->seats->pdata[i]) != NULL;
    return long_jobs / machine->cores;
}

/* Counts the cores that long jobs hold. Returns whether some other core is on quick jobs, and so
 * will soon be free for whoever is next. */
static bool survey(Dispatcher *dispatcher)
{
    GPtrArray *machines = pool_machines(dispatcher->pool);
    bool soon_free = false;
    dispatcher->held_cores = 0;
    for (guint i = 0; i < machines->len; i++) {
        const Machine *machine = machines->pdata[i];
        if (is_held(machine))
            dispatcher->held_cores += machine->cores;
        else if (machine->seats->len) {
            const Seat *first = machine->seats->pdata[0];
            soon_free |= !first->remote || (first->tools && first->jobs.length);
        }
    }
    return soon_free;
}

/* The least crowded of the machines on which a waiting job could take turns; or NULL. */
static Machine *find_room(Dispatcher *dispatcher)
{
    GPtrArray *machines = pool_machines(dispatcher->pool);
    bool growing = pool_is_growing(dispatcher->pool);
    Machine *best = NULL;
    for (guint i = 0; i < machines->len; i++) {
        Machine *machine = machines->pdata[i];
        if (!(growing && machine->node) && is_held(machine) &&
            (!best || crowding_of(machine) < crowding_of(best)) &&
            scheduler_has_next(dispatcher->scheduler, vacancy_at(dispatcher, machine, SEAT_RESERVE),
                               g_get_monotonic_time()))
            best = machine;
    }
    return best;
}

/* Returns whether a job has started there. */
static bool use_reserve(Dispatcher *dispatcher, Machine *machine)
{
    for (guint i = 0; i < machine->seats->len; i++) {
        Seat *seat = machine->seats->pdata[i];
        if (seat->kind == SEAT_RESERVE && seat_is_manned(seat) && !seat->jobs.length)
            return seat->tools && fill_seat(dispatcher, seat);
    }
    pool_add_seat(dispatcher->pool, machine, SEAT_RESERVE);
    return false;
}

/* Without local workers, the express one must be a guest in some allocation. */
static void provide_express(Dispatcher *dispatcher)
{
    GPtrArray *seats = pool_seats(dispatcher->pool);
    Machine *host = NULL;
    for (guint i = 0; i < seats->len; i++) {
        Seat *seat = seats->pdata[i];
        if (seat->kind == SEAT_EXPRESS && seat_is_manned(seat))
            return;
        if (!host && seat->kind == SEAT_CORE && is_held(seat->machine))
            host = seat->machine;
    }
    pool_add_seat(dispatcher->pool, host, SEAT_EXPRESS);
}

/* A worker on a quick job is sent the next ones ahead, so that it never waits for the daemon; but
 * only while the queue is long enough to keep all the others busy too. */
static bool takes_job_ahead(const Dispatcher *dispatcher, Seat *seat)
{
    const Ticket *current = g_queue_peek_head(&seat->jobs);
    guint held = seat->jobs.length;
    return held < seat->depth && !current->is_long &&
           scheduler_waiting(dispatcher->scheduler) >
               (held + 1) * pool_seats(dispatcher->pool)->len;
}

void sharing_fill_seats(Dispatcher *dispatcher)
{
    GPtrArray *seats = pool_seats(dispatcher->pool);
    for (guint i = 0; i < seats->len && scheduler_waiting(dispatcher->scheduler); i++) {
        Seat *seat = seats->pdata[i];
        if (seat->tools && seat->jobs.length == 0 && seat->kind != SEAT_RESERVE)
            fill_seat(dispatcher, seat);
    }
    if (!survey(dispatcher) && dispatcher->held_cores) {
        provide_express(dispatcher);
        for (Machine *room; (room = find_room(dispatcher)) && use_reserve(dispatcher, room);)
            continue;
    }
    for (guint i = 0; i < seats->len && scheduler_waiting(dispatcher->scheduler); i++) {
        Seat *seat = seats->pdata[i];
        while (seat->tools && seat->jobs.length > 0 && takes_job_ahead(dispatcher, seat) &&
               fill_seat(dispatcher, seat))
            continue;
    }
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

/* `tickets` is working space. */
static void divide_cores_of(const Machine *machine, GPtrArray *tickets)
{
    int free = machine->cores;
    g_ptr_array_set_size(tickets, 0);
    for (guint i = 0; i < machine->seats->len; i++) {
        Seat *seat = machine->seats->pdata[i];
        if (long_job_of(seat))
            g_ptr_array_add(tickets, long_job_of(seat));
        else if (seat->kind == SEAT_CORE && seat->jobs.length)
            free--;
    }
    if (!tickets->len)
        return;
    scheduler_divide((Ticket **)tickets->pdata, tickets->len, MAX(free, 1), g_get_monotonic_time());
    for (guint i = 0; i < tickets->len; i++)
        announce(tickets->pdata[i]);
}

void sharing_divide_cores(Dispatcher *dispatcher)
{
    GPtrArray *machines = pool_machines(dispatcher->pool);
    g_autoptr(GPtrArray) tickets = g_ptr_array_new();
    for (guint i = 0; i < machines->len; i++)
        divide_cores_of(machines->pdata[i], tickets);
}

void sharing_note_progress(Attempt *attempt, const cJSON *report)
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

cJSON *sharing_describe_search(Seat *seat)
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
