#include "pool/pool.h"

#include "pool/slurm/cluster.h"
#include "worker/worker.h"

#include <unistd.h>

#define RESTART_DELAY_MS 50
#define DISMISSAL_GRACE_MS 3000
#define MOST_RESERVE 64

struct Pool {
    uv_loop_t *loop;
    const Config *config;
    char *state;
    Machine local;                   /* owns its seats */
    GPtrArray *all_seats, *machines; /* borrowed */
    Cluster *cluster;                /* or NULL */
    const SeatEvents *events;
    void *owner;
    Timer *timer;      /* restarts workers or, once closing, kills them */
    unsigned failures; /* since a worker last got ready */
    bool closing;
};

static char *scratch_of(const Pool *pool, const Seat *seat)
{
    int pid = getpid();
    return g_strdup_printf("%s/scratch/%d-%s", pool->state, pid, seat->name);
}

static void start(Pool *pool, Seat *seat)
{
    g_autofree char *scratch = scratch_of(pool, seat);
    g_autoptr(Message) setup = message_new("setup");
    json_set_copy(setup->head, "config", pool->config->json);
    json_set_text(setup->head, "state", pool->state);
    json_set_text(setup->head, "scratch", scratch);
    seat_start(seat, pool->loop, (char *[]){"spind", WORKER_FLAG, NULL}, STDERR_FILENO, setup);
}

static void on_timer(void *data)
{
    Pool *pool = data;
    for (guint i = 0; i < pool->local.seats->len; i++) {
        Seat *seat = pool->local.seats->pdata[i];
        if (pool->closing)
            seat_kill(seat);
        else if (!seat->process)
            start(pool, seat);
    }
}

static void finish_closing(Pool *pool)
{
    for (guint i = 0; i < pool->local.seats->len; i++)
        if (((Seat *)pool->local.seats->pdata[i])->process)
            return;
    g_clear_pointer(&pool->timer, timer_close);
}

static void on_announced(void *data, Seat *seat)
{
    Pool *pool = data;
    pool->failures = 0;
    seat_accept(seat, pool->config, false);
    pool->events->announced(pool->owner, seat);
}

static void on_replied(void *data, Seat *seat, Message *reply)
{
    Pool *pool = data;
    pool->events->replied(pool->owner, seat, reply);
}

static void on_reported(void *data, Seat *seat, const cJSON *report)
{
    Pool *pool = data;
    pool->events->reported(pool->owner, seat, report);
}

static void on_lost(void *data, Seat *seat)
{
    Pool *pool = data;
    g_autofree char *scratch = scratch_of(pool, seat);
    folder_remove(scratch);
    if (pool->closing) {
        finish_closing(pool);
        return;
    }
    if (!timer_is_running(pool->timer)) {
        pool->failures = MIN(pool->failures + 1, 7);
        timer_start(pool->timer, RESTART_DELAY_MS << (pool->failures - 1));
    }
    pool->events->lost(pool->owner, seat);
}

static const SeatEvents EVENTS = {on_announced, on_replied, on_reported, on_lost};

static void add_local_seat(Pool *pool, SeatKind kind)
{
    Seat *seat = g_new(Seat, 1);
    *seat = (Seat){
        .name = kind == SEAT_EXPRESS ? g_strdup("express")
                : kind == SEAT_CORE
                    ? g_strdup_printf("core%u", pool->local.seats->len + 1)
                    : g_strdup_printf("reserve%u", pool->local.seats->len - pool->config->jobs),
        .machine = &pool->local,
        .kind = kind,
        .depth = kind == SEAT_CORE ? 2 : 1,
        .events = &EVENTS,
        .owner = pool,
    };
    g_ptr_array_add(pool->local.seats, seat);
    g_ptr_array_add(pool->all_seats, seat);
    start(pool, seat);
}

static void free_seat(void *seat)
{
    seat_clear(seat);
    g_free(seat);
}

Pool *pool_open(uv_loop_t *loop, const Config *config, const char *state, const SeatEvents *events,
                void *owner)
{
    Pool *pool = g_new(Pool, 1);
    *pool = (Pool){.loop = loop,
                   .config = config,
                   .state = g_strdup(state),
                   .local = {config->total_memory_mb, .cores = config->jobs,
                             .seats = g_ptr_array_new_with_free_func(free_seat)},
                   .machines = g_ptr_array_new(),
                   .all_seats = g_ptr_array_new(),
                   .events = events,
                   .owner = owner,
                   .timer = timer_new(loop, on_timer, pool)};
    g_autofree char *left_by_a_crash = g_build_filename(state, "scratch", NULL);
    folder_remove(left_by_a_crash);
    for (int i = 0; i <= config->jobs && config->jobs > 0; i++)
        add_local_seat(pool, i == config->jobs ? SEAT_EXPRESS : SEAT_CORE);
    g_ptr_array_add(pool->machines, &pool->local);
    if (config->slurm.workers > 0)
        pool->cluster = cluster_open(loop, config, pool->all_seats, pool->machines, events, owner);
    return pool;
}

GPtrArray *pool_seats(const Pool *pool)
{
    return pool->all_seats;
}

GPtrArray *pool_machines(const Pool *pool)
{
    return pool->machines;
}

void pool_add_seat(Pool *pool, Machine *machine, SeatKind kind)
{
    guint manned = 0;
    for (guint i = 0; i < machine->seats->len; i++)
        manned += seat_is_manned(machine->seats->pdata[i]);
    if (manned > (guint)machine->cores + MOST_RESERVE)
        return;
    if (machine == &pool->local)
        add_local_seat(pool, kind);
    else
        cluster_add_seat(machine, kind);
}

bool pool_is_growing(const Pool *pool)
{
    return pool->cluster && cluster_is_growing(pool->cluster);
}

void pool_demand(Pool *pool, unsigned waiting)
{
    if (pool->cluster)
        cluster_demand(pool->cluster, waiting);
}

cJSON *pool_cluster_status(const Pool *pool)
{
    return pool->cluster ? cluster_status(pool->cluster) : NULL;
}

void pool_close(Pool *pool)
{
    pool->closing = true;
    if (pool->cluster)
        cluster_close(pool->cluster);
    for (guint i = 0; i < pool->local.seats->len; i++)
        seat_dismiss(pool->local.seats->pdata[i]);
    timer_start(pool->timer, DISMISSAL_GRACE_MS);
    finish_closing(pool);
}

void pool_free(Pool *pool)
{
    g_ptr_array_unref(pool->local.seats);
    g_free(pool->state);
    g_ptr_array_unref(pool->all_seats);
    g_ptr_array_unref(pool->machines);
    g_clear_pointer(&pool->cluster, cluster_free);
    g_free(pool);
}
