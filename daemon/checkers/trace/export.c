#include "checkers/trace/export.h"

#include "checkers/spin/pan_report.h"
#include "checkers/spin/prelude.h"
#include "checkers/spin/verifier.h"
#include "checkers/trace/model.h"
#include "ltl/evaluate.h"
#include "spind/text.h"

#include <string.h>

#define LEAST_DEPTH 10000
#define STEPS_PER_MOMENT 6
#define DEPTH_GROWTH 4
#define MOST_VALUES_IN_FULL 5000

typedef struct {
    Job *job;
    const LtlLasso *lasso;
    const char *text; /* the model, preprocessed */
    GString *commands;
    ProcessResult result; /* of the last command */
} Session;

static void session_clear(Session *session)
{
    g_string_free(session->commands, true);
    process_result_clear(&session->result);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Session, session_clear)

/* Indenting such a trace, or replaying it statement by statement, would fill megabytes. */
static bool is_long(const LtlLasso *lasso)
{
    return lasso->length * lasso->atoms > MOST_VALUES_IN_FULL;
}

static void put_case(Job *job, const Test *test, const LtlLasso *lasso)
{
    g_autoptr(cJSON) snapshot = cJSON_CreateObject();
    json_each (member, job->task)
        if (strcmp(member->string, "title") == 0 || strcmp(member->string, "predicates") == 0 ||
            strcmp(member->string, "formula") == 0)
            cJSON_AddItemReferenceToObject(snapshot, member->string, member);
    cJSON_AddItemReferenceToArray(json_set_array(snapshot, "tests"), (cJSON *)test->source);
    g_autofree char *text = is_long(lasso) ? json_print(snapshot) : cJSON_Print(snapshot);
    g_autofree char *file = g_strconcat(text, "\n", NULL);
    files_put_text(job->artifacts, "case.json", file);
}

/* Only the last stage of a kind is kept. */
static bool run(Session *session, StageKind kind, const char *const *argv, GError **error)
{
    g_autofree char *log = g_strconcat(stage_name(kind), ".log", NULL);
    g_tree_remove(session->job->artifacts, log);
    return stage_require(session->job, &(Stage){.kind = kind, .argv = argv, .log = log},
                         &session->result, error);
}

static bool run_spin(Session *session, StageKind kind, const char *flags, GError **error)
{
    g_string_append_printf(session->commands, "spin %s " VERIFIER_MODEL "\n", flags);
    g_auto(GStrv) words = g_strsplit(flags, " ", -1);
    g_auto(GStrv) argv =
        verifier_spin_command(session->job, session->text, (const char *const *)words, error);
    return argv && run(session, kind, (const char *const *)argv, error);
}

static bool compile(Session *session, GError **error)
{
    g_string_append(session->commands, "gcc -DNOREDUCE -o pan pan.c\n");
    prelude_prepare(session->job, NULL);
    g_auto(GStrv) argv = verifier_compile_command(session->job, VERIFIER_QUICK, WORDS("-DNOREDUCE"),
                                                  "pan.c", "pan", error);
    return argv && run(session, STAGE_COMPILE, (const char *const *)argv, error);
}

static bool search(Session *session, PanReport *report, GError **error)
{
    for (size_t depth = MAX(LEAST_DEPTH, STEPS_PER_MOMENT * session->lasso->length);;
         depth *= DEPTH_GROWTH) {
        g_autofree char *command = g_strdup_printf(VERIFIER_PROGRAM " -a -b -m%zu -w18", depth);
        g_auto(GStrv) argv = g_strsplit(command, " ", -1);
        if (!run(session, STAGE_VERIFY, (const char *const *)argv, error))
            return false;
        pan_report_read(&session->result, report);
        if (report->outcome != PAN_NEEDS_DEPTH) {
            g_string_append_printf(session->commands, "%s\n", command);
            return true;
        }
    }
}

static bool verify(Session *session, bool holds, GError **error)
{
    g_auto(PanReport) report = {0};
    if (!run_spin(session, STAGE_GENERATE, "-o3 -a", error) || !compile(session, error) ||
        !search(session, &report, error))
        return false;
    if (report.outcome == PAN_OUT_OF_MEMORY)
        return stage_out_of_memory(session->job, STAGE_VERIFY, error);
    bool violated = report.outcome == PAN_ACCEPTANCE_CYCLE || report.outcome == PAN_CLAIM_ENDED;
    return (holds ? report.outcome == PAN_HOLDS : violated) ||
           fault(error, FAULT_INTERNAL, "the formula %s, but of the exported model pan says: %s",
                 holds ? "holds" : "is violated", report.message);
}

static bool replay(Session *session, GError **error)
{
    g_autoptr(GBytes) trail = job_read(session->job, VERIFIER_TRAIL, error);
    if (!trail)
        return false;
    files_put(session->job->artifacts, VERIFIER_TRAIL, trail);
    g_string_append(session->commands, "\n# Replay the counterexample.\n");
    return run_spin(session, STAGE_REPLAY, is_long(session->lasso) ? "-t" : "-t -p", error);
}

/* Starting the C preprocessor would take a third of the time, and the model has no macros. */
static char *without_comments(GBytes *model)
{
    g_autoptr(GRegex) comment = g_regex_new("/\\*.*?\\*/", G_REGEX_RAW, 0, NULL);
    g_autofree char *text =
        g_regex_replace_literal(comment, g_bytes_get_data(model, NULL), -1, 0, "", 0, NULL);
    return g_strconcat("# 1 \"" VERIFIER_MODEL "\"\n", text, NULL);
}

static bool put_model(Job *job, const TraceTask *task, const Test *test, const LtlLasso *lasso,
                      GError **error)
{
    g_autofree char *title = g_strdup_printf("%s, test %s", job->entry, test->name);
    StageClock clock = stage_clock_start(job, STAGE_TRANSLATE, "ltl_claim");
    g_autofree char *model = trace_model_write(task, lasso, title, &clock, error);
    if (!stage_clock_stop(&clock, error))
        return false;
    files_put_text(job->artifacts, VERIFIER_MODEL, model);
    return job_write(job, VERIFIER_MODEL, model, error);
}

static bool export_test(Job *job, const TraceTask *task, const Test *test, const LtlLasso *lasso,
                        GError **error)
{
    bool holds;
    put_case(job, test, lasso);
    if (!ltl_check(task->formula, lasso, NULL, &holds, error) ||
        !put_model(job, task, test, lasso, error))
        return false;
    g_autofree char *text = without_comments(files_get(job->artifacts, VERIFIER_MODEL));
    g_auto(Session) session = {job, lasso, text, g_string_new(NULL), {0}};
    g_string_printf(session.commands,
                    "# Run these in this folder, or all at once with `sh commands.txt`.\n\n"
                    "# Verify the model. The formula %s, so pan reports `errors: %d`.\n",
                    holds ? "holds" : "is violated", !holds);
    if (!verify(&session, holds, error) || (!holds && !replay(&session, error)))
        return false;
    files_put_text(job->artifacts, "commands.txt", session.commands->str);
    return true;
}

bool trace_export(Job *job, const char *test, GError **error)
{
    /* All that is stored with a trace task is the log of building the shared verifier. */
    g_tree_remove_all(job->artifacts);
    g_autoptr(Plan) plan = plan_new();
    g_autoptr(TraceTask) task = trace_task_read(job->entry, job->task, plan, error);
    if (!task)
        return false;
    for (guint i = 0; i < plan->tests->len; i++) {
        const Test *candidate = plan->tests->pdata[i];
        if (g_strcmp0(candidate->name, test) == 0)
            return export_test(job, task, candidate, task->lassos->pdata[i], error);
    }
    return fault_in(error, FAULT_INPUT, job->entry, "there is no such test");
}
