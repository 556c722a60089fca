#include "pool/slurm/state.h"

#define TICK_MS 200
/* The local workers get this long to clear the queue before a node is asked for. */
#define LOCAL_PATIENCE_US (400 * G_TIME_SPAN_MILLISECOND)
/* Each start blocks the loop for a moment, and is a request to the controller. */
#define STARTS_PER_TICK 16
#define MOST_DOUBLINGS 6
#define LONG_PENDING_US G_TIME_SPAN_MINUTE
#define CLOSING_GRACE_MS 5000

static int count_in(const Cluster *cluster, AllocationState state)
{
    int count = 0;
    for (int i = 0; i < cluster->config->slurm.workers; i++)
        count += cluster->allocations[i].state == state;
    return count;
}

static int count_starting(const Cluster *cluster)
{
    return count_in(cluster, ALLOCATION_PENDING) + count_in(cluster, ALLOCATION_EXAMINING);
}

static bool is_vacant(const Cluster *cluster)
{
    return count_in(cluster, ALLOCATION_NONE) == cluster->config->slurm.workers;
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
        if (cluster->allocations[i].state == ALLOCATION_NONE) {
            allocation_request(&cluster->allocations[i]);
            starts--;
        }
}

static void release_if_idle(Allocation *allocation, gint64 now)
{
    const Cluster *cluster = allocation->cluster;
    if (allocation->state == ALLOCATION_NONE || allocation->state == ALLOCATION_LEAVING)
        return;
    bool working = allocation->state == ALLOCATION_WORKING;
    if (working ? allocation->seat.jobs.length == 0 : cluster->waiting == 0) {
        allocation->free_us = now;
        if (now - allocation->needed_us >= cluster->config->slurm.idle_seconds * G_USEC_PER_SEC)
            allocation_release(allocation);
    } else {
        allocation->needed_us = now;
    }
}

static void on_tick(void *data)
{
    Cluster *cluster = data;
    gint64 now = g_get_monotonic_time();
    for (int i = 0; i < cluster->config->slurm.workers; i++) {
        Allocation *allocation = &cluster->allocations[i];
        if (cluster->closing) {
            seat_abandon(&allocation->seat);
        } else {
            allocation_watch(allocation);
            release_if_idle(allocation, now);
        }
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
        if (cluster->allocations[i].state == ALLOCATION_PENDING &&
            cluster->allocations[i].since_us < long_ago)
            return count_in(cluster, ALLOCATION_WORKING) == 0;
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
    json_set_number(status, "running", count_in(cluster, ALLOCATION_WORKING));
    json_set_number(status, "pending", count_starting(cluster));
    cJSON *allocations = json_set_array(status, "allocations");
    for (int i = 0; i < cluster->config->slurm.workers; i++) {
        const Allocation *allocation = &cluster->allocations[i];
        if (allocation->state == ALLOCATION_NONE)
            continue;
        cJSON *entry = json_append_object(allocations);
        json_set_text(entry, "worker", allocation->seat.name);
        json_set_text(entry, "job", allocation->report.job);
        json_set_text(entry, "node", allocation->report.node);
    }
    nodes_describe_unfit(cluster->nodes, g_get_monotonic_time(), json_set_array(status, "unfit"));
    describe_problem(cluster, status);
    return status;
}

Cluster *cluster_open(uv_loop_t *loop, const Config *config, GPtrArray *seats,
                      const SeatEvents *events, void *owner)
{
    int enough_mb = config->most_memory_mb + WORKER_OVERHEAD_MB;
    Cluster *cluster = g_new(Cluster, 1);
    *cluster = (Cluster){.loop = loop,
                         .config = config,
                         .events = events,
                         .owner = owner,
                         .allocations = g_new(Allocation, config->slurm.workers),
                         .nodes = nodes_new(),
                         .memory_mb = config->slurm.memory_mb ? config->slurm.memory_mb : enough_mb,
                         .tick = timer_new(loop, on_tick, cluster)};
    for (int i = 0; i < config->slurm.workers; i++) {
        allocation_init(&cluster->allocations[i], cluster, i + 1);
        g_ptr_array_add(seats, &cluster->allocations[i].seat);
    }
    return cluster;
}

/* A keeper that needs longer than the grace, as when the controller is down, goes on alone. */
void cluster_close(Cluster *cluster)
{
    cluster->closing = true;
    for (int i = 0; i < cluster->config->slurm.workers; i++)
        if (cluster->allocations[i].state != ALLOCATION_NONE)
            allocation_release(&cluster->allocations[i]);
    timer_start(cluster->tick, CLOSING_GRACE_MS);
    cluster_note_vacancy(cluster);
}

void cluster_free(Cluster *cluster)
{
    for (int i = 0; i < cluster->config->slurm.workers; i++)
        seat_clear(&cluster->allocations[i].seat);
    nodes_free(cluster->nodes);
    g_free(cluster->allocations);
    g_free(cluster->failure);
    g_free(cluster);
}
