#include "checkers/promela/search/pan.h"

#include "checkers/promela/search/pan_patch.h"

#include <string.h>

#define DEFAULT_DEPTH 10000

/* Gives the table and the states huge pages, which saves most misses of the TLB. */
static const char *const HUGE_PAGES[] = {
    "GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=16777216", NULL};

/* -o1 keeps the values of dead locals, and -o3 keeps each statement a step. -o2 keeps an unread
 * global from becoming one of C's, which matters where names get no suffix. */
static char *spin_flags(const Pan *pan)
{
    const Subject *subject = pan->subject;
    return g_strconcat(subject->every_value ? "-o1 " : "", subject->model->has_c ? "-o2 " : "",
                       subject->every_step || pan->unmerged ? "-o3 " : "", NULL);
}

static bool generate(Pan *pan, GError **error)
{
    g_autofree char *line = spin_flags(pan);
    g_auto(GStrv) flags = g_strsplit(g_strstrip(line), " ", -1);
    return verifier_generate(pan->job, pan->subject->listing->text->str, (const char *const *)flags,
                             error);
}

static bool patch(const Pan *pan, GError **error)
{
    return pan_patch_always(pan->job, error) &&
           (!pan->subject->has_remote || pan_patch_remote_references(pan->job, error));
}

bool pan_generate(Pan *pan, Job *job, const Subject *subject, GError **error)
{
    *pan = (Pan){.job = job, .subject = subject, .fair = subject->fair};
    if (!generate(pan, error) && strstr((*error)->message, "256 bups")) {
        g_clear_error(error);
        pan->unmerged = true;
        generate(pan, error);
    }
    g_autoptr(GBytes) header = *error ? NULL : job_read(job, "pan.h", error);
    pan->header = header ? g_strdup(g_bytes_get_data(header, NULL)) : NULL;
    return header && patch(pan, error);
}

/* What decides the meaning of the search, as opposed to its speed. */
static GString *defines(const Pan *pan, bool fair)
{
    const Subject *subject = pan->subject;
    const PanBuild *build = &pan->build;
    bool has_claim = subject->goal == GOAL_LTL || subject->goal == GOAL_NEVER;
    GString *flags = g_string_new(subject->goal == GOAL_PROGRESS ? "-DNP "
                                  : has_claim                    ? ""
                                                                 : "-DNOCLAIM ");
    g_string_append(flags, !subject->cycles ? "-DSAFETY " : fair ? "" : "-DNOFAIR ");
    /* HAS_LTL tells pan that the claim does not count steps. */
    g_string_append(flags, !build->reduce ? "-DNOREDUCE " : has_claim ? "-DHAS_LTL " : "");
    /* Otherwise pan tries timeouts only if a process waits for one. */
    if (subject->claim_times_out)
        g_string_append(flags, "-DETIM ");
    if (build->vector)
        g_string_append_printf(flags, "-DVECTORSZ=%d ", build->vector);
    if (build->nfair && fair)
        g_string_append_printf(flags, "-DNFAIR=%d ", build->nfair);
    return flags;
}

static bool compile(Pan *pan, GError **error)
{
    g_autoptr(GString) flags = defines(pan, pan->fair);
    g_string_append(flags, "-DFREQ=100000 "); /* states between two reports of progress */
    if (!pan->subject->cycles)
        g_string_append(flags, "-DNOCOMP "); /* squeezing out padding takes a fifth of the time */
    /* An optimiser may drop a division by zero, so it is told to trap on each. */
    if (pan->build.tier == VERIFIER_OPTIMISED)
        g_string_append(flags, "-fwhole-program -fsanitize=integer-divide-by-zero "
                               "-fsanitize-undefined-trap-on-error");
    if (g_strcmp0(g_strstrip(flags->str), pan->built) == 0)
        return true;
    g_clear_pointer(&pan->built, g_free);
    g_auto(GStrv) words = g_strsplit(flags->str, " ", -1);
    if (!verifier_compile(pan->job, pan->build.tier, (const char *const *)words, error))
        return false;
    pan->built = g_strdup(flags->str);
    return true;
}

static GString *run_flags(const Pan *pan, bool fair, gint64 depth)
{
    const Subject *subject = pan->subject;
    GString *flags = g_string_new(VERIFIER_PROGRAM);
    if (subject->cycles)
        g_string_append(flags, subject->goal == GOAL_PROGRESS ? " -l" : " -a");
    g_string_append_printf(flags, "%s%s -m%" G_GINT64_FORMAT, fair ? " -f" : "",
                           subject->goal == GOAL_SAFETY ? "" : " -n", depth);
    return flags;
}

void pan_keep_output(Pan *pan, const char *output)
{
    g_free(pan->output);
    pan->output = g_strconcat("\n", output, NULL);
    const char *name = strstr(pan->output, "\n" PAN_PATCH_INSTANCES);
    if (name && !pan->crowded) {
        name += strlen("\n" PAN_PATCH_INSTANCES);
        pan->crowded = g_strndup(name, strcspn(name, "\n"));
    }
}

bool pan_run(Pan *pan, const PanRun *run, GError **error)
{
    if (!compile(pan, error))
        return false;
    g_autoptr(GString) line = run_flags(pan, pan->fair, run->depth);
    g_string_append_printf(line, " -w%d%s", run->table_bits, run->stop_at_depth ? " -b" : "");
    g_auto(GStrv) argv = g_strsplit(line->str, " ", -1);
    Gauge *gauge = pan->job->site->gauge;
    Stage stage = {.kind = STAGE_VERIFY,
                   .argv = (const char *const *)argv,
                   .environment = run->patience > 0 ? NULL : HUGE_PAGES,
                   .log = VERIFIER_LOG,
                   .patience = run->patience,
                   .interrupt_first = true,
                   .runs_user_code = pan->subject->model->has_c,
                   .tend = gauge ? pan_report_progress : NULL,
                   .tend_data = gauge ? &gauge->pulse : NULL};
    g_auto(ProcessResult) result = {0};
    bool ended = stage_run(pan->job, &stage, &result, error);
    if (result.output) {
        pan_report_read(&result, &pan->report);
        pan_keep_output(pan, result.output->str);
    }
    return ended;
}

bool pan_keep_to_finite_runs(Pan *pan, GError **error)
{
    pan->fair = false;
    return pan_patch_finite_runs(pan->job, error);
}

bool pan_pass_over_errors(Pan *pan, GError **error)
{
    g_clear_pointer(&pan->built, g_free);
    pan->fair = pan->subject->fair;
    return generate(pan, error) && patch(pan, error) &&
           pan_patch_errors(pan->job, pan->subject->goal != GOAL_SAFETY, error);
}

char *pan_commands(const Pan *pan, bool has_trail)
{
    /* Stock pan finds a violation by a finite run only without -f. */
    bool fair = has_trail ? pan->fair : pan->subject->fair;
    g_autoptr(GString) compile_flags = defines(pan, fair);
    g_autoptr(GString) run = run_flags(pan, fair, DEFAULT_DEPTH + 2 * pan->report.depth);
    g_autofree char *flags = spin_flags(pan);
    GString *script =
        g_string_new("# Run these in this folder, or all at once with `sh commands.txt`.\n\n");
    if (has_trail)
        g_string_append(script, "# Replay the counterexample.\n"
                                "spin -t -p -g -l -s -r " VERIFIER_MODEL "\n\n");
    g_string_append_printf(script,
                           "# Search again. A violation replaces the trail.\n"
                           "spin %s-a " VERIFIER_MODEL "\n"
                           "sed -i -e 's/" VERIFIER_SELF_LOOP_TEST
                           "/0/' -e '" PAN_PATCH_LABELS_SCRIPT "' pan.t\n"
                           "sed -i '" PAN_PATCH_ESCAPE_SCRIPT "' pan.t\n"
                           "sed -i '" PAN_PATCH_PADDING_SCRIPT "' pan.c\n"
                           "gcc -O2 -fwrapv -w %s-o pan pan.c\n%s\n",
                           flags, compile_flags->str, run->str);
    return g_string_free(script, false);
}

void pan_clear(Pan *pan)
{
    g_free(pan->header);
    g_free(pan->built);
    g_free(pan->output);
    g_free(pan->crowded);
    pan_report_clear(&pan->report);
}
