/* The normal path is pending, examining (once for each node and set of tools), working, leaving.
 * An end that we did not ask for is laid at the door of the cluster if no worker was launched, of
 * the node if the worker failed before it was ready, and otherwise of Slurm or of the job. */
#include "pool/slurm/state.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* Enough to cover the way through srun and back while the worker does the quickest jobs. */
#define JOBS_IN_FLIGHT 16
#define STARTING_US (3 * G_TIME_SPAN_MINUTE)
#define LOG_BYTES_READ MIB

static void enter(Allocation *allocation, AllocationState state)
{
    allocation->state = state;
    allocation->since_us = allocation->needed_us = allocation->free_us = g_get_monotonic_time();
}

static void read_log(Allocation *allocation)
{
    struct stat info;
    if (fstat(allocation->log, &info) != 0 || info.st_size == allocation->log_size)
        return;
    allocation->log_size = info.st_size;
    size_t size = MIN(info.st_size, LOG_BYTES_READ);
    g_autofree char *log = g_malloc0(size + 1);
    if (pread(allocation->log, log, size, 0) < 0)
        return;
    srun_report_clear(&allocation->report);
    allocation->report = srun_report(log);
}

void allocation_release(Allocation *allocation)
{
    bool listens = allocation->state != ALLOCATION_PENDING;
    enter(allocation, ALLOCATION_LEAVING);
    if (listens)
        seat_dismiss(&allocation->seat);
    else
        seat_kill(&allocation->seat);
}

static void reject_node(Allocation *allocation, const char *node, const char *cause)
{
    g_warning("node %s is unfit: %s", node, cause);
    nodes_reject(allocation->cluster->nodes, node, cause, g_get_monotonic_time());
}

static void turn_away(Allocation *allocation, const char *node, const char *cause)
{
    reject_node(allocation, node, cause);
    allocation_release(allocation);
}

void allocation_watch(Allocation *allocation)
{
    /* srun takes half a minute to give up on a dead node, and the jobs need not wait for that. */
    if (allocation->state == ALLOCATION_WORKING && allocation->seat.killed) {
        enter(allocation, ALLOCATION_LEAVING);
        allocation->cluster->events->lost(allocation->cluster->owner, &allocation->seat);
    }
    if (allocation->state != ALLOCATION_PENDING && allocation->state != ALLOCATION_EXAMINING)
        return;
    bool launched = allocation->report.node;
    read_log(allocation);
    if (!launched && allocation->report.node)
        allocation->since_us = g_get_monotonic_time();
    else if (launched && g_get_monotonic_time() - allocation->since_us > STARTING_US)
        turn_away(
            allocation, allocation->report.node,
            "the worker did not get ready in three minutes; look at the node's load and logs");
}

/* Not every cluster keeps account of memory, so our workers on a node also share it among them. */
static void measure_memory(Allocation *allocation)
{
    Seat *seat = &allocation->seat;
    Machine *node = seat->machine = nodes_machine(allocation->cluster->nodes, seat->host);
    node->total_mb = MAX(json_int(seat->hello, "memory_mb", 0), 1);
    node->cores = MAX(json_int(seat->hello, "cores", 0), 1);
    seat->most_mb = allocation->memory_mb
                        ? MIN(allocation->memory_mb - WORKER_OVERHEAD_MB, node->total_mb)
                        : node->total_mb;
}

static void put_to_work(Allocation *allocation)
{
    Cluster *cluster = allocation->cluster;
    enter(allocation, ALLOCATION_WORKING);
    measure_memory(allocation);
    seat_accept(&allocation->seat, cluster->config, cluster->config->slurm.program != NULL);
    cluster->events->announced(cluster->owner, &allocation->seat);
}

static void on_announced(void *data, Seat *seat)
{
    Allocation *allocation = data;
    const cJSON *tools = json_get(seat->hello, "tools");
    const char *version = json_text(json_get(tools, "spind"), "version");
    read_log(allocation);
    cluster_note_success(allocation->cluster);
    if (allocation->state != ALLOCATION_PENDING) {
        /* The node's tools have changed, so the next worker there will be examined. */
        allocation_release(allocation);
    } else if (json_int(seat->hello, "protocol", 0) != PROTOCOL_VERSION ||
               g_strcmp0(version, SPIND_VERSION) != 0) {
        g_autofree char *cause =
            g_strdup_printf("it has spind %s, not " SPIND_VERSION
                            "; install the same release, or unset slurm.program",
                            version ? version : "of no known version");
        turn_away(allocation, seat->host, cause);
    } else if (nodes_is_proven(allocation->cluster->nodes, seat->host, tools)) {
        put_to_work(allocation);
    } else {
        enter(allocation, ALLOCATION_EXAMINING);
        g_autoptr(Message) request = message_new("doctor");
        link_send_message(seat->link, request);
    }
}

static void conclude_examination(Allocation *allocation, const cJSON *findings)
{
    const Seat *seat = &allocation->seat;
    json_each (finding, findings)
        if (json_is(finding, "status", "problem")) {
            turn_away(allocation, seat->host, json_text(finding, "detail"));
            return;
        }
    nodes_approve(allocation->cluster->nodes, seat->host, json_get(seat->hello, "tools"));
    put_to_work(allocation);
}

static void on_replied(void *data, Seat *seat, Message *reply)
{
    Allocation *allocation = data;
    if (allocation->state == ALLOCATION_WORKING) {
        allocation->needed_us = allocation->free_us = g_get_monotonic_time();
        allocation->cluster->events->replied(allocation->cluster->owner, seat, reply);
        return;
    }
    if (allocation->state == ALLOCATION_EXAMINING)
        conclude_examination(allocation, json_get(reply->head, "findings"));
    else
        seat_kill(seat);
    message_free(reply);
}

static void on_reported(void *data, Seat *seat, const cJSON *report)
{
    const Cluster *cluster = ((Allocation *)data)->cluster;
    cluster->events->reported(cluster->owner, seat, report);
}

static void explain_failed_start(Allocation *allocation)
{
    const SrunReport *report = &allocation->report;
    const char *garbled = allocation->seat.garbled;
    Cluster *cluster = allocation->cluster;
    if (report->lacks_memory && allocation->memory_mb && !cluster->config->slurm.memory_mb) {
        if (cluster->memory_mb)
            g_message("Slurm offers no %d MB; workers get the partition's default",
                      cluster->memory_mb);
        cluster->memory_mb = 0;
        return;
    }
    if (!report->node || !(garbled || report->crashed)) {
        cluster_note_failure(cluster, report->complaint);
        return;
    }
    g_autofree char *cause =
        g_strdup_printf("the worker does not run (%s); the node needs this release of spind and "
                        "its libraries, and a slurm.scratch from which programs may run",
                        garbled ? garbled : report->complaint);
    reject_node(allocation, report->node, cause);
}

/* A job that had nearly all of the allocation's time would outlast the next one too. */
static void explain_loss(Allocation *allocation)
{
    const SrunReport *report = &allocation->report;
    Seat *seat = &allocation->seat;
    gint64 lifetime_us = g_get_monotonic_time() - allocation->since_us;
    bool hogged = allocation->free_us - allocation->since_us < lifetime_us / 10;
    if (report->expired)
        seat->charge =
            hogged ? "the job outlasts a worker's allocation; raise slurm.time_minutes" : NULL;
    else if (report->revoked && !seat->killed)
        seat->charge = NULL;
    g_message("worker %s on %s has ended: %s", seat->name, seat->host, report->complaint);
}

static void on_lost(void *data, Seat *seat)
{
    Allocation *allocation = data;
    Cluster *cluster = allocation->cluster;
    read_log(allocation);
    if (allocation->state == ALLOCATION_LEAVING)
        seat->charge = NULL;
    else if (allocation->state == ALLOCATION_WORKING)
        explain_loss(allocation);
    else
        explain_failed_start(allocation);
    close(allocation->log);
    srun_report_clear(&allocation->report);
    allocation->report = (SrunReport){0};
    enter(allocation, ALLOCATION_NONE);
    cluster_note_vacancy(cluster);
    if (!cluster->closing)
        cluster->events->lost(cluster->owner, seat);
}

static const SeatEvents EVENTS = {on_announced, on_replied, on_reported, on_lost};

void allocation_init(Allocation *allocation, Cluster *cluster, int number)
{
    *allocation = (Allocation){{.name = g_strdup_printf("slurm%d", number),
                                .remote = true,
                                .cores = cluster->config->slurm.cpus,
                                .depth = JOBS_IN_FLIGHT,
                                .events = &EVENTS,
                                .owner = allocation},
                               .cluster = cluster};
}

void allocation_request(Allocation *allocation)
{
    Cluster *cluster = allocation->cluster;
    g_autofree char *excluded = nodes_excluded(cluster->nodes, g_get_monotonic_time());
    allocation->memory_mb = cluster->memory_mb;
    g_auto(GStrv) argv = srun_command(&cluster->config->slurm, cluster->memory_mb, excluded);
    g_autoptr(Message) setup = message_new("setup");
    json_set_copy(setup->head, "config", cluster->config->json);
    /* Unlike a pipe, it cannot break when the daemon dies and srun still has to clean up. */
    allocation->log = memfd_create("srun", MFD_CLOEXEC);
    allocation->log_size = -1;
    enter(allocation, ALLOCATION_PENDING);
    seat_start(&allocation->seat, cluster->loop, argv, allocation->log, setup);
}
