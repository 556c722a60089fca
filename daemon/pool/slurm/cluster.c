#include "pool/slurm/state.h"

#define TICK_MS 200
/* The local workers get this long to clear the queue before a node is asked for. */
#define LOCAL_PATIENCE_US (400 * G_TIME_SPAN_MILLISECOND)
/* Each start blocks the loop for a moment, and is a request to the controller. */
#define STARTS_PER_TICK 16
#define MOST_DOUBLINGS 6
#define LONG_PENDING_US G_TIME_SPAN_MINUTE
/* A job cannot move once it has started, so it waits this long for an allocation of its own. */
#define OWN_ALLOCATION_PATIENCE_US (2 * G_TIME_SPAN_SECOND)
#define CLOSING_GRACE_MS 5000

static int count_in(const Cluster *cluster, StepState state)
{
    int count = 0;
    for (int i = 0; i < cluster->config->slurm.workers; i++)
        count += cluster->allocations[i].first->state == state;
    return count;
}

static int count_starting(const Cluster *cluster)
{
    return count_in(cluster, STEP_PENDING) + count_in(cluster, STEP_EXAMINING);
}

static bool is_over(const Allocation *allocation)
{
    const GPtrArray *steps = allocation->machine.seats;
    for (guint i = 0; i < steps->len; i++)
        if (((Step *)steps->pdata[i])->state != STEP_NONE)
            return false;
    return true;
}

static bool is_vacant(const Cluster *cluster)
{
    for (int i = 0; i < cluster->config->slurm.workers; i++)
        if (!is_over(&cluster->allocations[i]))
            return false;
    return true;
}

static void request(Allocation *allocation)
{
    allocation->memory_mb = allocation->cluster->memory_mb;
    allocation->needed_us = g_get_monotonic_time();
    allocation->retry_at_us = 0;
    step_start(allocation->first);
}

static void release(Allocation *allocation)
{
    GPtrArray *steps = allocation->machine.seats;
    for (guint i = 0; i < steps->len; i++)
        if (((Step *)steps->pdata[i])->state != STEP_NONE)
            step_release(steps->pdata[i]);
}

/* While srun fails, one request at a time finds out whether it works again. */
static void grow(Cluster *cluster, gint64 now)
{
    bool locals_may_cope =
        cluster->config->jobs > 0 && now - cluster->waiting_since_us < LOCAL_PATIENCE_US;
    if (locals_may_cope || now < cluster->retry_at_us)
        return;
    int wanted = cluster->failures ? MIN(cluster->waiting, 1) : cluster->waiting;
    int starts = MIN(wanted - count_starting(cluster), STARTS_PER_TICK);
    for (int i = 0; i < cluster->config->slurm.workers && starts > 0; i++)
        if (is_over(&cluster->allocations[i])) {
            request(&cluster->allocations[i]);
            starts--;
        }
}

bool cluster_is_growing(const Cluster *cluster)
{
    gint64 long_ago = g_get_monotonic_time() - OWN_ALLOCATION_PATIENCE_US;
    bool has_room = false, comes = false;
    for (int i = 0; i < cluster->config->slurm.workers; i++) {
        const Step *step = cluster->allocations[i].first;
        bool queued = step->state == STEP_PENDING && !step->report.node;
        if (queued && step->since_us < long_ago)
            return false;
        has_room |= step->state == STEP_NONE;
        comes |= step->state == STEP_PENDING || step->state == STEP_EXAMINING;
    }
    return (has_room || comes) && !cluster->failures;
}

void cluster_add_seat(Machine *machine, SeatKind kind)
{
    Allocation *allocation = (Allocation *)machine;
    if (!allocation->first->report.job || g_get_monotonic_time() < allocation->retry_at_us)
        return;
    for (guint i = 0; i < machine->seats->len; i++) {
        Step *step = machine->seats->pdata[i];
        if (step->state == STEP_NONE && step->seat.kind == kind) {
            step_start(step);
            return;
        }
    }
    step_start(step_new(allocation, kind));
}

static void tend(Allocation *allocation, gint64 now)
{
    const Cluster *cluster = allocation->cluster;
    GPtrArray *steps = allocation->machine.seats;
    bool busy = false;
    for (guint i = 0; i < steps->len; i++) {
        Step *step = steps->pdata[i];
        step_watch(step);
        busy |= step->seat.jobs.length > 0;
        if (!step->seat.jobs.length)
            step->free_us = now;
    }
    StepState state = allocation->first->state;
    if (state == STEP_NONE || state == STEP_LEAVING)
        return;
    if (state == STEP_WORKING ? busy : cluster->waiting > 0)
        allocation->needed_us = now;
    else if (now - allocation->needed_us >= cluster->config->slurm.idle_seconds * G_USEC_PER_SEC)
        release(allocation);
}

static void abandon(Allocation *allocation)
{
    for (guint i = 0; i < allocation->machine.seats->len; i++)
        seat_abandon(allocation->machine.seats->pdata[i]);
}

static void on_tick(void *data)
{
    Cluster *cluster = data;
    gint64 now = g_get_monotonic_time();
    for (int i = 0; i < cluster->config->slurm.workers; i++) {
        if (cluster->closing)
            abandon(&cluster->allocations[i]);
        else
            tend(&cluster->allocations[i], now);
    }
    if (cluster->closing)
        return;
    grow(cluster, now);
    if (cluster->waiting || !is_vacant(cluster))
        timer_start(cluster->tick, TICK_MS);
}

void cluster_demand(Cluster *cluster, unsigned waiting)
{
    if (waiting && !cluster->waiting)
        cluster->waiting_since_us = g_get_monotonic_time();
    cluster->waiting = waiting;
    if (waiting && !timer_is_running(cluster->tick))
        timer_start(cluster->tick, 0);
}

void cluster_note_failure(Cluster *cluster, const char *complaint)
{
    g_autofree char *earlier = cluster->failure;
    cluster->failure =
        g_strdup_printf("srun gets no worker (%s): %s", *complaint ? complaint : "no reason given",
                        srun_cure(complaint));
    if (g_strcmp0(earlier, cluster->failure) != 0)
        g_warning("%s", cluster->failure);
    gint64 now = g_get_monotonic_time();
    if (now < cluster->retry_at_us) /* requests that were made together count once */
        return;
    cluster->retry_at_us = now + (G_TIME_SPAN_SECOND << MIN(cluster->failures, MOST_DOUBLINGS));
    cluster->failures++;
}

/* First it does without the room to take turns in. */
void cluster_ask_for_less(Cluster *cluster, int refused_mb)
{
    int needed_mb = cluster->config->most_memory_mb + WORKER_OVERHEAD_MB;
    if (refused_mb != cluster->memory_mb)
        return;
    cluster->memory_mb = refused_mb > needed_mb ? needed_mb : 0;
    g_message("Slurm offers no %d MB; workers ask for %s", refused_mb,
              cluster->memory_mb ? "less" : "the partition's default");
}

void cluster_note_success(Cluster *cluster)
{
    g_clear_pointer(&cluster->failure, g_free);
    cluster->failures = 0;
    cluster->retry_at_us = 0;
}

void cluster_note_vacancy(Cluster *cluster)
{
    if (cluster->closing && is_vacant(cluster))
        g_clear_pointer(&cluster->tick, timer_close);
}

static bool is_starved(const Cluster *cluster)
{
    gint64 long_ago = g_get_monotonic_time() - LONG_PENDING_US;
    for (int i = 0; i < cluster->config->slurm.workers; i++)
        if (cluster->allocations[i].first->state == STEP_PENDING &&
            cluster->allocations[i].first->since_us < long_ago)
            return count_in(cluster, STEP_WORKING) == 0;
    return false;
}

static void describe_problem(const Cluster *cluster, cJSON *status)
{
    const cJSON *unfit = json_get(status, "unfit"), *first = json_first(unfit);
    g_autoptr(GString) problem = g_string_new(NULL);
    if (first) {
        g_string_printf(problem, "node %s", json_text(first, "node"));
        if (first->next)
            g_string_append_printf(problem, " (and %d more)", cJSON_GetArraySize(unfit) - 1);
        g_string_append_printf(problem, " is left alone for an hour, or until spind restarts: %s",
                               json_text(first, "cause"));
    }
    const char *failure = cluster->failure;
    if (!failure && is_starved(cluster))
        failure = "Slurm has granted no node for over a minute: `squeue --name=spind` tells why";
    if (failure)
        g_string_append_printf(problem, "%s%s", first ? ". Also, " : "", failure);
    json_set_text(status, "problem", problem->len ? problem->str : NULL);
}

cJSON *cluster_status(const Cluster *cluster)
{
    cJSON *status = cJSON_CreateObject();
    json_set_text(status, "partition", cluster->config->slurm.partition);
    json_set_number(status, "workers", cluster->config->slurm.workers);
    json_set_number(status, "running", count_in(cluster, STEP_WORKING));
    json_set_number(status, "pending", count_starting(cluster));
    cJSON *allocations = json_set_array(status, "allocations");
    for (int i = 0; i < cluster->config->slurm.workers; i++) {
        const Step *step = cluster->allocations[i].first;
        if (step->state == STEP_NONE)
            continue;
        cJSON *entry = json_append_object(allocations);
        json_set_text(entry, "worker", step->seat.name);
        json_set_text(entry, "job", step->report.job);
        json_set_text(entry, "node", step->report.node);
    }
    nodes_describe_unfit(cluster->nodes, g_get_monotonic_time(), json_set_array(status, "unfit"));
    describe_problem(cluster, status);
    return status;
}

static void free_step(void *step)
{
    seat_clear(step);
    g_free(step);
}

Cluster *cluster_open(uv_loop_t *loop, const Config *config, GPtrArray *seats, GPtrArray *machines,
                      const SeatEvents *events, void *owner)
{
    /* Even the hungriest job then leaves room for another to take turns with it. */
    int enough_mb = config->most_memory_mb + LEAST_SHARE_MB + WORKER_OVERHEAD_MB;
    Cluster *cluster = g_new(Cluster, 1);
    *cluster = (Cluster){.loop = loop,
                         .config = config,
                         .events = events,
                         .owner = owner,
                         .seats = seats,
                         .allocations = g_new(Allocation, config->slurm.workers),
                         .nodes = nodes_new(),
                         .memory_mb = config->slurm.memory_mb ? config->slurm.memory_mb : enough_mb,
                         .tick = timer_new(loop, on_tick, cluster)};
    for (int i = 0; i < config->slurm.workers; i++) {
        Allocation *allocation = &cluster->allocations[i];
        *allocation = (Allocation){
            {.cores = config->slurm.cpus, .seats = g_ptr_array_new_with_free_func(free_step)},
            .cluster = cluster};
        allocation->first = step_new(allocation, SEAT_CORE);
        g_ptr_array_add(machines, &allocation->machine);
    }
    return cluster;
}

/* A keeper that needs longer than the grace, as when the controller is down, goes on alone. */
void cluster_close(Cluster *cluster)
{
    cluster->closing = true;
    for (int i = 0; i < cluster->config->slurm.workers; i++)
        release(&cluster->allocations[i]);
    timer_start(cluster->tick, CLOSING_GRACE_MS);
    cluster_note_vacancy(cluster);
}

void cluster_free(Cluster *cluster)
{
    for (int i = 0; i < cluster->config->slurm.workers; i++)
        g_ptr_array_unref(cluster->allocations[i].machine.seats);
    nodes_free(cluster->nodes);
    g_free(cluster->allocations);
    g_free(cluster->failure);
    g_free(cluster);
}
