#include "worker/stage.h"

#include "spind/fault.h"
#include "spind/text.h"
#include "worker/syscall_filter.h"

#include <math.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>

/* CPU time decides, so that load changes no verdict; this only ends a stage that sleeps. */
#define WALL_LIMIT(cpu_seconds) (4 * (cpu_seconds) + 2)
#define SANDBOX_FILES 20000
#define LOG_BYTES (4 * MIB)

StageLimits stage_limits(const Job *job, StageKind kind)
{
    const Config *config = job->site->config;
    StageLimits limits = config->stages[kind];
    double asked = json_number(job->options, "timeout", 0);
    if (asked > 0)
        limits.seconds = MIN(asked, config->max_seconds);
    limits.memory_mb = MIN(limits.memory_mb, job->memory_mb);
    return limits;
}

static double milliseconds(double seconds)
{
    return round(seconds * 1e5) / 100;
}

static void record(Job *job, StageKind kind, const char *command, const ProcessResult *result)
{
    static const char *const ENDS[] = {"exit", "signal", "time", "time", "output", "cancelled"};
    cJSON *entry = json_append_object(job->stages);
    json_set_text(entry, "stage", stage_name(kind));
    json_set_text(entry, "command", command);
    json_set_text(entry, "ended_by", ENDS[result->end]);
    json_set_number(entry, "exit", result->code);
    json_set_number(entry, "started_ms",
                    milliseconds(g_get_real_time() / 1e6 - result->wall_seconds));
    json_set_number(entry, "wall_ms", milliseconds(result->wall_seconds));
    json_set_number(entry, "cpu_ms", milliseconds(result->cpu_seconds));
    json_set_number(entry, "peak_kb", result->peak_kb);
}

static char *command_line(const char *const *argv)
{
    static const char PLAIN[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_./=:,+";
    GString *line = g_string_new(NULL);
    for (; *argv; argv++) {
        g_autofree char *quoted = (*argv)[strspn(*argv, PLAIN)] ? g_shell_quote(*argv) : NULL;
        g_string_append_printf(line, "%s%s", line->len ? " " : "", quoted ? quoted : *argv);
    }
    return g_string_free(line, false);
}

/* Tools put their summary last, so a long output keeps both ends. */
static void append_log(Job *job, const char *name, const char *command, const GString *output)
{
    GBytes *before = files_get(job->artifacts, name);
    GString *log = g_string_new(NULL);
    if (before)
        g_string_append_len(log, g_bytes_get_data(before, NULL), g_bytes_get_size(before));
    g_string_append_printf(log, "%s$ %s\n", before ? "\n" : "", command);
    if (output->len <= LOG_BYTES) {
        g_string_append_len(log, output->str, output->len);
    } else {
        g_string_append_len(log, output->str, LOG_BYTES / 2);
        g_string_append_printf(log, "\n[%zu bytes left out]\n", output->len - (size_t)LOG_BYTES);
        g_string_append_len(log, output->str + output->len - LOG_BYTES / 2, LOG_BYTES / 2);
    }
    g_autoptr(GBytes) content = g_string_free_to_bytes(log);
    files_put(job->artifacts, name, content);
}

static bool out_of_time(const Job *job, StageKind kind, GError **error)
{
    return fault(error, FAULT_LIMIT, "the %s stage exceeded its time limit of %g s",
                 stage_name(kind), stage_limits(job, kind).seconds);
}

static cJSON *last_record(const Job *job)
{
    return job->stages->child ? job->stages->child->prev : NULL;
}

bool stage_ran_out_of_time(const Job *job)
{
    return json_is(last_record(job), "ended_by", "time");
}

static void ask_for_more_memory(Job *job, StageKind kind)
{
    if (stage_limits(job, kind).memory_mb < job->site->config->stages[kind].memory_mb)
        job->hungry = true;
}

bool stage_out_of_memory(Job *job, StageKind kind, GError **error)
{
    ask_for_more_memory(job, kind);
    return fault(error, FAULT_LIMIT, "the %s stage exceeded its memory limit of %d MB",
                 stage_name(kind), stage_limits(job, kind).memory_mb);
}

/* Resource limits make a call fail, so only the tool's last words tell which one it met. */
static bool complains(const ProcessResult *result, const char *pattern)
{
    const GString *output = result->output;
    const char *tail = output->str + output->len - MIN(output->len, 1024);
    return g_regex_match_simple(pattern, tail, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static bool explain_failure(Job *job, StageKind kind, const ProcessResult *result, GError **error)
{
    StageLimits limits = stage_limits(job, kind);
    if (result->end == PROCESS_OUT_OF_OUTPUT || complains(result, "file size limit exceeded"))
        return fault(error, FAULT_LIMIT, "the %s stage exceeded its output limit of %d MB",
                     stage_name(kind), limits.output_mb);
    if (complains(result, "no space left on device"))
        return job->site->confined
                   ? fault(error, FAULT_LIMIT, "the %s stage exceeded the disk limit of %d MB",
                           stage_name(kind), job->site->config->disk_mb)
                   : fault(error, FAULT_UNAVAILABLE, "the server's disk is full");
    if ((result->end == PROCESS_SIGNALLED && result->peak_kb / 1024.0 > limits.memory_mb * 0.9) ||
        complains(result, "out of memory|memory (exhausted|full)|not enough memory|"
                          "cannot allocate|failed to map segment|MemoryError"))
        return stage_out_of_memory(job, kind, error);
    return true;
}

static bool judge(Job *job, const Stage *stage, double allowed, const ProcessResult *result,
                  GError **error)
{
    if (result->end == PROCESS_CANCELLED)
        return fault(error, FAULT_CANCELLED, "cancelled");
    if (result->end != PROCESS_OUT_OF_CPU && result->end != PROCESS_OUT_OF_WALL)
        return process_succeeded(result) || explain_failure(job, stage->kind, result, error);
    if (allowed >= stage_limits(job, stage->kind).seconds)
        return out_of_time(job, stage->kind, error);
    return allowed == stage->patience || job_postpone(job, NULL, error);
}

/* Inside the sandbox the worker is process 1: this ends whatever left the stage's group. */
static void end_strays(void)
{
    if (getpid() == 1 && kill(-1, SIGKILL) == 0)
        while (wait(NULL) > 0)
            continue;
}

static double shorter(double seconds, double other)
{
    return other > 0 ? MIN(seconds, other) : seconds;
}

static GBytes *filter_of(const Stage *stage)
{
    if (stage->runs_user_code)
        return syscall_filter_user_code();
    /* Our own search starts the optimising compiler beside itself. */
    bool single = stage->single_process || (stage->kind == STAGE_VERIFY && !stage->is_search);
    return single ? syscall_filter_single_process() : NULL;
}

bool stage_run(Job *job, const Stage *stage, ProcessResult *result, GError **error)
{
    const Site *site = job->site;
    StageLimits limits = stage_limits(job, stage->kind);
    double allowed =
        shorter(shorter(limits.seconds, stage->patience), job->quick ? stage->quick_seconds : 0);
    g_autoptr(GBytes) seccomp = site->confined ? filter_of(stage) : NULL;
    Process process = {
        .argv = stage->argv,
        .environment = stage->environment,
        .folder = job->folder ? job->folder : "/",
        .input = stage->input,
        .cancel_fd = site->cancel_fd,
        .gauge_fd = stage->is_search ? site->gauge_fd : 0,
        .cores = site->gauge && !stage->awaited ? &site->gauge->pulse.cores : NULL,
        .tend = stage->tend,
        .tend_data = stage->tend_data,
        .threads = stage->spreads ? job->most_cores : 1,
        .cpu_seconds = allowed,
        .wall_seconds = WALL_LIMIT(allowed),
        .address_bytes =
            stage->is_search ? 0 : ((gint64)limits.memory_mb + stage->reserved_mb) * MIB,
        .output_bytes = limits.output_mb * MIB,
        .file_bytes = stage->spills ? site->config->disk_mb * MIB : 0,
        .processes = site->confined ? site->config->processes : 0,
        .files = site->confined ? SANDBOX_FILES : 0,
        .seccomp = seccomp,
        .interrupt_first = stage->interrupt_first,
    };
    if (site->gauge) {
        gauge_reset(site->gauge);
        site->gauge->spreads = stage->spreads;
    }
    if (!process_run(&process, result, error))
        return false;
    end_strays();
    g_autofree char *command = command_line(stage->argv);
    record(job, stage->kind, command, result);
    if (stage->log)
        append_log(job, stage->log, command, result->output);
    return judge(job, stage, allowed, result, error);
}

bool stage_require(Job *job, const Stage *stage, ProcessResult *result, GError **error)
{
    if (!stage_run(job, stage, result, error))
        return false;
    if (process_succeeded(result))
        return true;
    g_autofree char *words = text_excerpt(result->output->str, 300);
    return fault(error, FAULT_INTERNAL, "the %s stage failed: %s ended with %s %d%s%s",
                 stage_name(stage->kind), stage->argv[0],
                 result->end == PROCESS_EXITED ? "status" : "signal", result->code,
                 *words ? ": " : "", words);
}

static double own_cpu_seconds(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

StageClock stage_clock_start(Job *job, StageKind kind, const char *what)
{
    double allowed = shorter(stage_limits(job, kind).seconds, job->quick ? STAGE_QUICK_SECONDS : 0);
    return (StageClock){job, kind, what, g_get_monotonic_time(), own_cpu_seconds(), allowed};
}

bool stage_clock_spent(void *data)
{
    const StageClock *clock = data;
    return own_cpu_seconds() - clock->cpu_started > clock->cpu_allowed ||
           job_is_cancelled(clock->job);
}

/* Steps of one kind in a row, often microseconds each, share a record. */
static bool extend_last_record(Job *job, const StageClock *clock, const ProcessResult *result)
{
    cJSON *last = last_record(job);
    if (!process_succeeded(result) || json_int(last, "exit", -1) != 0 ||
        !json_is(last, "stage", stage_name(clock->kind)) || !json_is(last, "command", clock->what))
        return false;
    json_set_number(last, "wall_ms",
                    milliseconds(json_number(last, "wall_ms", 0) / 1000 + result->wall_seconds));
    json_set_number(last, "cpu_ms",
                    milliseconds(json_number(last, "cpu_ms", 0) / 1000 + result->cpu_seconds));
    json_set_number(last, "peak_kb", result->peak_kb);
    return true;
}

bool stage_clock_stop(StageClock *clock, GError **error)
{
    Job *job = clock->job;
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    ProcessResult result = {.code = *error != NULL,
                            .wall_seconds = (g_get_monotonic_time() - clock->started_us) / 1e6,
                            .cpu_seconds = own_cpu_seconds() - clock->cpu_started,
                            .peak_kb = usage.ru_maxrss};
    if (g_error_matches(*error, FAULT, FAULT_LIMIT) && stage_clock_spent(clock)) {
        result.end = job_is_cancelled(job) ? PROCESS_CANCELLED : PROCESS_OUT_OF_CPU;
        g_clear_error(error);
        judge(job, &(Stage){.kind = clock->kind}, clock->cpu_allowed, &result, error);
    } else if (g_error_matches(*error, FAULT, FAULT_LIMIT)) {
        ask_for_more_memory(job, clock->kind);
        g_prefix_error(error, "the %s stage hit a limit: ", stage_name(clock->kind));
    }
    if (!extend_last_record(job, clock, &result))
        record(job, clock->kind, clock->what, &result);
    return !*error;
}
