#include "checkers/spin/verifier.h"

#include "checkers/spin/prelude.h"
#include "spind/fault.h"
#include "spind/text.h"

#include <signal.h>
#include <string.h>

#define LONGEST_COMPLAINT 300

/* spin has the shell run `PREPROCESSOR "model.pml" > pan.pre` and then reads pan.pre. With `#` as
 * the preprocessor that line is a comment, and spin reads the pan.pre that we wrote. */
#define PREPROCESSED_FILE "pan.pre"
#define NO_PREPROCESSOR "-P#"

char **verifier_spin_command(Job *job, const char *text, const char *const *flags, GError **error)
{
    const char *spin = tools_path(job->site->toolset, TOOL_SPIN, error);
    if (!spin || !job_write(job, PREPROCESSED_FILE, text, error))
        return NULL;
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, spin, NO_PREPROCESSOR, NULL);
    g_strv_builder_addv(words, (const char **)flags);
    g_strv_builder_add(words, VERIFIER_MODEL);
    return g_strv_builder_end(words);
}

bool verifier_run_spin(Job *job, Stage stage, const char *text, const char *const *flags,
                       ProcessResult *result, GError **error)
{
    g_auto(GStrv) argv = verifier_spin_command(job, text, flags, error);
    stage.argv = (const char *const *)argv;
    return argv && stage_run(job, &stage, result, error);
}

/* What `pattern` matches first in the output, from its first group on, as one short line. */
static char *complaint(const ProcessResult *result, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, result->output->str, 0, &match))
        return NULL;
    g_autofree char *place = g_match_info_fetch(match, 1), *cause = g_match_info_fetch(match, 2);
    g_autofree char *line = g_strconcat(place, *place ? ": " : "", cause, NULL);
    return text_excerpt(g_strdelimit(line, "\t", ' '), LONGEST_COMPLAINT);
}

/* The exit status counts errors modulo 256, and some errors are not counted at all. */
static bool spin_accepted(const ProcessResult *result, GError **error)
{
    const char *output = result->output->str;
    bool fine = process_succeeded(result) && !strstr(output, "syntax error") &&
                !strstr(output, "no runable process");
    if (fine && !strstr(output, "Error: "))
        return true;
    g_autofree char *cause =
        complaint(result, "^spin: (.*:\\d+), Error: (?!dubious use of 'else')(.*)");
    if (fine && !cause)
        return true;
    if (!cause)
        cause = complaint(result, "^(?:spin: )?error[:,] \\(?(.*:\\d+)[),] (.*)");
    if (!cause && result->end == PROCESS_SIGNALLED && result->code == SIGFPE)
        return fault(error, FAULT_RUNTIME, "division by zero in a constant or an initial value");
    if (!cause && result->end == PROCESS_SIGNALLED)
        return fault(error, FAULT_SYNTAX,
                     "SPIN crashed on this model; look for a `run` with too few arguments or for "
                     "very deep nesting");
    if (!cause)
        cause = complaint(result, "()(.+)\\s*\\z");
    return fault(error, FAULT_SYNTAX, "%s", cause ? cause : "SPIN rejected the model");
}

static bool allow_self_loops(Job *job, GError **error)
{
    g_autoptr(GBytes) content = job_read(job, "pan.t", error);
    if (!content)
        return false;
    const char *text = g_bytes_get_data(content, NULL);
    const char *test = g_strrstr(text, VERIFIER_SELF_LOOP_TEST);
    if (!test)
        return true;
    g_autofree char *mended = g_strdup_printf("%.*s0%s", (int)(test - text), text,
                                              test + strlen(VERIFIER_SELF_LOOP_TEST));
    return job_write(job, "pan.t", mended, error);
}

bool verifier_generate(Job *job, const char *text, const char *const *flags, GError **error)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    if (flags)
        g_strv_builder_addv(words, (const char **)flags);
    g_strv_builder_add(words, "-a");
    g_auto(GStrv) all = g_strv_builder_end(words);
    Stage stage = {
        .kind = STAGE_GENERATE, .log = VERIFIER_LOG, .quick_seconds = STAGE_QUICK_SECONDS};
    g_auto(ProcessResult) result = {0};
    return verifier_run_spin(job, stage, text, (const char *const *)all, &result, error) &&
           spin_accepted(&result, error) && allow_self_loops(job, error);
}

bool verifier_compile(Job *job, VerifierTier tier, const char *const *flags, GError **error)
{
    return verifier_compile_file(job, tier, flags, "pan.c", "pan", error);
}

char **verifier_compile_command(Job *job, VerifierTier tier, const char *const *flags,
                                const char *source, const char *product, GError **error)
{
    bool quick = tier == VERIFIER_QUICK;
    const char *compiler = tools_path(job->site->toolset, quick ? TOOL_QUICK_CC : TOOL_CC, error);
    if (!compiler)
        return NULL;
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, compiler, quick ? "-O0" : "-O2", "-fwrapv", "-w", NULL);
    g_autofree char *prelude = quick ? prelude_path(job) : NULL;
    if (prelude)
        g_strv_builder_add_many(words, "-include", prelude, NULL);
    g_strv_builder_addv(words, (const char **)flags);
    g_strv_builder_add_many(words, "-o", product, source, NULL);
    return g_strv_builder_end(words);
}

bool verifier_compile_file(Job *job, VerifierTier tier, const char *const *flags,
                           const char *source, const char *product, GError **error)
{
    g_auto(GStrv) argv = verifier_compile_command(job, tier, flags, source, product, error);
    Stage stage = {.kind = STAGE_COMPILE, .argv = (const char *const *)argv, .log = VERIFIER_LOG};
    g_auto(ProcessResult) result = {0};
    if (!argv || !stage_run(job, &stage, &result, error))
        return false;
    if (process_succeeded(&result))
        return true;
    g_autofree char *cause = complaint(&result, "()(?:error: |(?=undefined reference))(.*)");
    if (cause)
        return fault(error, FAULT_SYNTAX, "%s", cause);
    cause = text_excerpt(result.output->str, LONGEST_COMPLAINT);
    return fault(error, FAULT_INTERNAL, "the compile stage failed: %s", cause);
}
