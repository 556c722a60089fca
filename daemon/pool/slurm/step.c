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

static bool is_first(const Step *step)
{
    return step == step->allocation->first;
}

static void enter(Step *step, StepState state)
{
    step->state = state;
    step->since_us = step->free_us = g_get_monotonic_time();
}

static void read_log(Step *step)
{
    struct stat info;
    if (fstat(step->log, &info) != 0 || info.st_size == step->log_size)
        return;
    step->log_size = info.st_size;
    size_t size = MIN(info.st_size, LOG_BYTES_READ);
    g_autofree char *log = g_malloc0(size + 1);
    if (pread(step->log, log, size, 0) < 0)
        return;
    srun_report_clear(&step->report);
    step->report = srun_report(log);
}

void step_release(Step *step)
{
    bool listens = step->state != STEP_PENDING;
    enter(step, STEP_LEAVING);
    if (listens)
        seat_dismiss(&step->seat);
    else
        seat_kill(&step->seat);
}

static void reject_node(Step *step, const char *node, const char *cause)
{
    g_warning("node %s is unfit: %s", node, cause);
    nodes_reject(step->allocation->cluster->nodes, node, cause, g_get_monotonic_time());
}

static void turn_away(Step *step, const char *node, const char *cause)
{
    reject_node(step, node, cause);
    step_release(step);
}

void step_watch(Step *step)
{
    bool orphaned = !is_first(step) && step->allocation->first->state != STEP_WORKING;
    if (orphaned && step->state != STEP_NONE && step->state != STEP_LEAVING) {
        step->seat.charge = NULL;
        seat_kill(&step->seat);
    }
    /* srun takes half a minute to give up on a dead node, and the jobs need not wait for that. */
    if (step->state == STEP_WORKING && step->seat.killed) {
        enter(step, STEP_LEAVING);
        step->allocation->cluster->events->lost(step->allocation->cluster->owner, &step->seat);
    }
    if (step->state != STEP_PENDING && step->state != STEP_EXAMINING)
        return;
    bool launched = step->report.node;
    read_log(step);
    if (!launched && step->report.node)
        step->since_us = g_get_monotonic_time();
    else if (launched && g_get_monotonic_time() - step->since_us > STARTING_US)
        turn_away(
            step, step->report.node,
            "the worker did not get ready in three minutes; look at the node's load and logs");
}

/* Not every cluster keeps account of memory, so our workers on a node also share it among them. */
static void measure(Allocation *allocation)
{
    const Seat *seat = &allocation->first->seat;
    Machine *node = nodes_machine(allocation->cluster->nodes, seat->host);
    node->total_mb = MAX(json_int(seat->hello, "memory_mb", 0), 1);
    node->cores = MAX(json_int(seat->hello, "cores", 0), 1);
    int granted_mb = allocation->memory_mb ? allocation->memory_mb
                                           : json_int(seat->hello, "allowed_mb", G_MAXINT);
    allocation->machine.node = node;
    allocation->machine.total_mb = CLAMP(granted_mb - WORKER_OVERHEAD_MB, 1, node->total_mb);
    allocation->started_us = allocation->needed_us = g_get_monotonic_time();
}

static void put_to_work(Step *step)
{
    Cluster *cluster = step->allocation->cluster;
    enter(step, STEP_WORKING);
    if (is_first(step))
        measure(step->allocation);
    seat_accept(&step->seat, cluster->config, cluster->config->slurm.program != NULL);
    cluster->events->announced(cluster->owner, &step->seat);
}

static void on_announced(void *data, Seat *seat)
{
    Step *step = data;
    const cJSON *tools = json_get(seat->hello, "tools");
    const char *version = json_text(json_get(tools, "spind"), "version");
    read_log(step);
    if (is_first(step))
        cluster_note_success(step->allocation->cluster);
    if (step->state != STEP_PENDING) {
        /* The node's tools have changed, so the next worker there will be examined. */
        step_release(step);
    } else if (json_int(seat->hello, "protocol", 0) != PROTOCOL_VERSION ||
               g_strcmp0(version, SPIND_VERSION) != 0) {
        g_autofree char *cause =
            g_strdup_printf("it has spind %s, not " SPIND_VERSION
                            "; install the same release, or unset slurm.program",
                            version ? version : "of no known version");
        turn_away(step, seat->host, cause);
    } else if (nodes_is_proven(step->allocation->cluster->nodes, seat->host, tools)) {
        put_to_work(step);
    } else {
        enter(step, STEP_EXAMINING);
        g_autoptr(Message) request = message_new("doctor");
        link_send_message(seat->link, request);
    }
}

static void conclude_examination(Step *step, const cJSON *findings)
{
    const Seat *seat = &step->seat;
    json_each (finding, findings)
        if (json_is(finding, "status", "problem")) {
            turn_away(step, seat->host, json_text(finding, "detail"));
            return;
        }
    nodes_approve(step->allocation->cluster->nodes, seat->host, json_get(seat->hello, "tools"));
    put_to_work(step);
}

static void on_replied(void *data, Seat *seat, Message *reply)
{
    Step *step = data;
    if (step->state == STEP_WORKING) {
        step->allocation->needed_us = step->free_us = g_get_monotonic_time();
        step->allocation->cluster->events->replied(step->allocation->cluster->owner, seat, reply);
        return;
    }
    if (step->state == STEP_EXAMINING)
        conclude_examination(step, json_get(reply->head, "findings"));
    else
        seat_kill(seat);
    message_free(reply);
}

static void on_reported(void *data, Seat *seat, const cJSON *report)
{
    const Cluster *cluster = ((Step *)data)->allocation->cluster;
    cluster->events->reported(cluster->owner, seat, report);
}

static void explain_failed_start(Step *step)
{
    const SrunReport *report = &step->report;
    const char *garbled = step->seat.garbled;
    Cluster *cluster = step->allocation->cluster;
    if (!is_first(step)) {
        g_warning("worker %s did not start, so jobs take no turns there for a minute: %s",
                  step->seat.name, garbled ? garbled : report->complaint);
        step->allocation->retry_at_us = g_get_monotonic_time() + G_TIME_SPAN_MINUTE;
        return;
    }
    if (report->lacks_memory && step->allocation->memory_mb && !cluster->config->slurm.memory_mb) {
        cluster_ask_for_less(cluster, step->allocation->memory_mb);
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
    reject_node(step, report->node, cause);
}

/* A job that had nearly all of the allocation's time would outlast the next one too. */
static void explain_loss(Step *step)
{
    const SrunReport *report = &step->report;
    Seat *seat = &step->seat;
    gint64 started_us = step->allocation->started_us;
    bool hogged = step->free_us - started_us < (g_get_monotonic_time() - started_us) / 10;
    if (report->expired)
        seat->charge =
            hogged ? "the job outlasts a worker's allocation; raise slurm.time_minutes" : NULL;
    else if ((report->revoked && !seat->killed) || step->allocation->first->state != STEP_WORKING)
        seat->charge = NULL;
    g_message("worker %s on %s has ended: %s", seat->name, seat->host, report->complaint);
}

static void on_lost(void *data, Seat *seat)
{
    Step *step = data;
    Cluster *cluster = step->allocation->cluster;
    read_log(step);
    if (step->state == STEP_LEAVING)
        seat->charge = NULL;
    else if (step->state == STEP_WORKING)
        explain_loss(step);
    else if (is_first(step) || step->allocation->first->state == STEP_WORKING)
        explain_failed_start(step);
    close(step->log);
    srun_report_clear(&step->report);
    step->report = (SrunReport){0};
    enter(step, STEP_NONE);
    cluster_note_vacancy(cluster);
    if (!cluster->closing)
        cluster->events->lost(cluster->owner, seat);
}

static const SeatEvents EVENTS = {on_announced, on_replied, on_reported, on_lost};

Step *step_new(Allocation *allocation, SeatKind kind)
{
    Cluster *cluster = allocation->cluster;
    GPtrArray *steps = allocation->machine.seats;
    int number = allocation - cluster->allocations + 1;
    Step *step = g_new(Step, 1);
    *step = (Step){{.name = steps->len ? g_strdup_printf("slurm%d.%u", number, steps->len)
                                       : g_strdup_printf("slurm%d", number),
                    .machine = &allocation->machine,
                    .kind = kind,
                    .remote = true,
                    .depth = kind == SEAT_CORE ? JOBS_IN_FLIGHT : 1,
                    .events = &EVENTS,
                    .owner = step},
                   .allocation = allocation};
    g_ptr_array_add(steps, step);
    g_ptr_array_add(cluster->seats, step);
    return step;
}

static char **command_of(const Step *step)
{
    const Allocation *allocation = step->allocation;
    const SlurmConfig *slurm = &allocation->cluster->config->slurm;
    if (!is_first(step))
        return srun_further_command(slurm, allocation->first->report.job,
                                    json_text_or_empty(allocation->first->seat.hello, "path"));
    g_autofree char *excluded = nodes_excluded(allocation->cluster->nodes, g_get_monotonic_time());
    return srun_first_command(slurm, allocation->memory_mb, excluded);
}

void step_start(Step *step)
{
    Cluster *cluster = step->allocation->cluster;
    g_auto(GStrv) argv = command_of(step);
    g_autoptr(Message) setup = message_new("setup");
    json_set_copy(setup->head, "config", cluster->config->json);
    /* Unlike a pipe, it cannot break when the daemon dies and srun still has to clean up. */
    step->log = memfd_create("srun", MFD_CLOEXEC);
    step->log_size = -1;
    enter(step, STEP_PENDING);
    seat_start(&step->seat, cluster->loop, argv, step->log, setup);
}
