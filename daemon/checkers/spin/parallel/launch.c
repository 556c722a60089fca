#include "checkers/spin/parallel/launch.h"

#include "checkers/spin/parallel/module.h"
#include "checkers/spin/parallel/program.h"
#include "checkers/spin/verifier.h"

#include <string.h>

#define SOURCE "module.c"
#define OVERHEAD_MB 16 /* the program and its modules */

extern const char asset_adapter_h[], asset_binding_h[];

bool parallel_supports(const char *header)
{
    static const char *const LACKING[] = {"\n#define EVENT_TRACE", "\n#define HAS_HIDDEN",
                                          "\n#define HAS_NP", "\n#define M_LOSS"};
    for (size_t i = 0; i < G_N_ELEMENTS(LACKING); i++)
        if (strstr(header, LACKING[i]))
            return false;
    return strstr(header, "\n#define _NP_");
}

static void list_structures(GString *source, const char *name, const char *header, char letter,
                            int first)
{
    g_string_append_printf(source, "#define %s(X)", name);
    for (int number = first;; number++) {
        g_autofree char *start = g_strdup_printf("\ntypedef struct %c%d {", letter, number);
        if (!strstr(header, start))
            break;
        g_string_append_printf(source, " X(%d)", number);
    }
    g_string_append_c(source, '\n');
}

/* Without -Bsymbolic, a model's `step` or pan's `run` would be the C library's or ours. */
static void add_flags(GStrvBuilder *argv, const ParallelBuild *build)
{
    g_autofree char *vector = g_strdup_printf("-DVECTORSZ=%d", build->vector);
    g_strv_builder_add_many(argv, "-shared", "-fPIC", "-Wl,-Bsymbolic", "-DNOREDUCE", "-DNOCOMP",
                            "-DNOVSZ", "-DNOFAIR", vector, build->progress ? "-DNP" : "-DSAFETY",
                            NULL);
    if (!build->claim && !build->progress)
        g_strv_builder_add(argv, "-DNOCLAIM");
}

static bool write_moves(Job *job, GError **error)
{
    g_autoptr(GBytes) moves = job_read(job, "pan.m", error);
    g_autoptr(GRegex) regex =
        g_regex_new("\\tif \\(boq != (?!-1)(.*)\\) continue;", G_REGEX_RAW, 0, NULL);
    g_autofree char *text =
        moves ? g_regex_replace(regex, g_bytes_get_data(moves, NULL), -1, 0,
                                "\\tif (boq != spind_name(\\1)) continue;", 0, error)
              : NULL;
    return text && job_write(job, BINDING_MOVES, text, error);
}

bool parallel_compile(Job *job, const ParallelBuild *build, GError **error)
{
    g_autoptr(GString) source = g_string_new(NULL);
    list_structures(source, "SPIND_TYPES", build->header, 'P', 0);
    list_structures(source, "SPIND_QUEUES", build->header, 'Q', 1);
    g_string_append(source, asset_adapter_h);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    add_flags(words, build);
    g_auto(GStrv) flags = g_strv_builder_end(words);
    return write_moves(job, error) && job_write(job, SOURCE, source->str, error) &&
           job_write(job, "binding.h", asset_binding_h, error) &&
           verifier_compile_file(job, VERIFIER_QUICK, (const char *const *)flags, SOURCE,
                                 MODULE_QUICK, error);
}

static void add_number(GStrvBuilder *argv, const char *option, gint64 value)
{
    g_autofree char *word = g_strdup_printf("--%s=%" G_GINT64_FORMAT, option, value);
    if (value > 0)
        g_strv_builder_add(argv, word);
}

/* -O2 would take longer than it saves. The optimiser may drop a division by zero, so it is told to
 * trap on each. */
static void add_optimiser(GStrvBuilder *argv, const Job *job, const ParallelBuild *build)
{
    const char *compiler = tools_path(job->site->toolset, TOOL_CC, NULL);
    if (!compiler)
        return;
    add_number(argv, "compiler-memory", stage_limits(job, STAGE_COMPILE).memory_mb);
    g_strv_builder_add_many(argv, "--", compiler, "-O1", "-pipe", "-fwrapv", "-w",
                            "-fwhole-program", "-fvisibility=hidden",
                            "-fsanitize=integer-divide-by-zero",
                            "-fsanitize-undefined-trap-on-error", "-DSPIND_STEPS_ONLY", NULL);
    add_flags(argv, build);
    g_strv_builder_add_many(argv, "-o", MODULE_OPTIMISED, SOURCE, NULL);
}

static char **command(const Job *job, const ParallelBuild *build, const ParallelRun *run)
{
    int memory_mb = stage_limits(job, STAGE_VERIFY).memory_mb;
    g_autoptr(GStrvBuilder) argv = g_strv_builder_new();
    g_strv_builder_add_many(argv, OWN_PROGRAM, PARALLEL_FLAG, NULL);
    for (unsigned i = 0; i < run->question_count; i++) {
        g_autofree char *question = question_write(run->questions[i]);
        g_autofree char *word = g_strconcat("--ask=", question, NULL);
        g_strv_builder_add(argv, word);
    }
    if (job->site->gauge)
        g_strv_builder_add(argv, "--gauge");
    /* With less than the whole limit, the job runs again instead. */
    if (run->hunts && memory_mb >= job->site->config->stages[STAGE_VERIFY].memory_mb)
        g_strv_builder_add(argv, "--hunt");
    add_number(argv, "threads", job->most_cores);
    add_number(argv, "memory", MAX(memory_mb - OVERHEAD_MB, memory_mb / 2));
    add_number(argv, "states", run->most_states);
    add_number(argv, "depth", run->most_depth);
    if (!job->quick && run->question_count == 1)
        add_optimiser(argv, job, build);
    return g_strv_builder_end(argv);
}

bool parallel_run(Job *job, const ParallelBuild *build, const ParallelRun *run,
                  ProcessResult *result, PanReport *report, GError **error)
{
    g_auto(GStrv) argv = command(job, build, run);
    const char *lines = run->private_lines ? run->private_lines : "";
    g_autoptr(GBytes) input = g_bytes_new_static(lines, strlen(lines));
    Stage stage = {.kind = STAGE_VERIFY,
                   .argv = (const char *const *)argv,
                   .input = input,
                   .log = VERIFIER_LOG,
                   .patience = run->seconds,
                   .interrupt_first = true,
                   .spreads = true,
                   .is_search = true};
    bool ended = stage_run(job, &stage, result, error);
    if (!result->output)
        return ended;
    /* What it has found by the time limit, it still reports in its last words. */
    ProcessResult last_words = *result;
    if (result->end == PROCESS_OUT_OF_CPU && result->code == 0)
        last_words.end = PROCESS_EXITED;
    pan_report_read(&last_words, report);
    if (report->outcome == PAN_INTERRUPTED && !report->states && job->site->gauge) {
        report->states = (gint64)job->site->gauge->pulse.states;
        report->depth = (gint64)job->site->gauge->pulse.depth;
    }
    return ended;
}
