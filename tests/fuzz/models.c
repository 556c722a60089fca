/* Promela and TLA+, and what their tools print. */
#include "targets.h"

#include "checkers/promela/evidence/replay.h"
#include "checkers/promela/evidence/transcript.h"
#include "checkers/promela/formula.h"
#include "checkers/promela/listing.h"
#include "checkers/promela/wording.h"
#include "checkers/spin/pan_report.h"
#include "checkers/tla/graded.h"
#include "checkers/tla/judge.h"
#include "checkers/trace/report.h"

#define TRAIL_MODEL "byte x; init { printf(\"x is %d, %c\\n\", x, x); printf(\"%e\", x) }"

/* The text stands for the preprocessor's output too. */
static Model *read_model(const Job *job)
{
    g_autoptr(cJSON) defines = cJSON_Parse("{\"N\": \"3\"}");
    g_autoptr(GPtrArray) sources = sources_gather(job, job->entry, defines, NULL);
    const char *text = ((Source *)sources->pdata[0])->text;
    g_free(preprocess_shield(text));
    return model_read(sources, &(ModelRequest){job->entry, defines, "", false}, text, NULL);
}

static Subject *subject_of(Model *model, Property property)
{
    return subject_new(&(Job){.site = &(Site){.config = &(Config){.embedded_c = true}}}, model,
                       &property, NULL);
}

static void write_subject(Model *model, Property property)
{
    g_autoptr(Subject) subject = subject_of(model, property);
    if (subject) {
        g_free(wording_for_tools(subject));
        g_free(wording_for_people(subject, ""));
    }
}

void fuzz_promela(GBytes *input)
{
    g_autoptr(Files) files = fuzz_files(input, (const char *[]){"m.pml", "m.h", NULL});
    fuzz_gather(files, "m.pml");
    Job job = {.entry = "m.pml", .files = files};
    g_autoptr(Model) model = read_model(&job);
    if (!model)
        return;
    g_autoptr(Plan) plan = plan_new();
    listing_of_model(&job, model, plan);
    g_auto(Formula) given = {0};
    formula_read(model, NULL, &given, NULL);
    const Block *never = NULL;
    model_each_block (block, model) {
        g_auto(Formula) formula = {0};
        if (block->kind == BLOCK_LTL)
            formula_read(model, block, &formula, NULL);
        never = block->kind == BLOCK_NEVER ? block : never;
    }
    write_subject(model, (Property){.goal = GOAL_SAFETY});
    write_subject(model, (Property){.goal = GOAL_PROGRESS});
    write_subject(model, (Property){.goal = GOAL_LTL, .claim = "never { accept: p@there }"});
    if (never)
        write_subject(model, (Property){.goal = GOAL_NEVER, .never = never});
}

void fuzz_pan(GBytes *input)
{
    g_auto(ProcessResult) result = {.output = g_string_new(fuzz_part(input, 0))};
    g_auto(PanReport) report = {0};
    pan_report_read(&result, &report);
    g_assert_nonnull(report.message);
    if (report.outcome == PAN_HOLDS)
        g_assert_nonnull(strstr(result.output->str, "errors: 0"));
    TraceOutcome outcomes[2];
    trace_report_read(&result, outcomes, G_N_ELEMENTS(outcomes), NULL);
}

/* What spin prints of the initial state and of the steps, and the trail itself. */
void fuzz_trail(GBytes *input)
{
    g_autoptr(Files) files = files_new();
    files_put_text(files, "m.pml", TRAIL_MODEL);
    g_autoptr(Model) model = read_model(&(Job){.entry = "m.pml", .files = files});
    g_autoptr(Subject) subject = subject_of(model, (Property){.goal = GOAL_PROGRESS});
    g_autofree char *state = g_strdup(fuzz_part(input, 0)), *steps = g_strdup(fuzz_part(input, 1));
    bool variant = g_bytes_get_size(input) % 2;
    Transcript *transcript = transcript_new(subject);
    transcript_read_state(transcript, state, 0);
    transcript_read_steps(transcript, steps, variant);
    g_free(transcript_last_place(transcript));
    cJSON_Delete(transcript_finish(transcript, variant, !variant));

    const char *text = fuzz_part(input, 2);
    g_autoptr(GBytes) trail = g_bytes_new_static(text, strlen(text));
    replay_ends_in_claim(trail);
}

static void judge(Files *files, const char *printed)
{
    g_autoptr(TlaSpec) spec =
        tla_spec_gather(&(Job){.files = files}, "M.tla", "M.cfg", NULL, true, NULL);
    if (!spec)
        return;
    tla_graded_guard(spec, NULL);
    g_tree_unref(tla_spec_files(spec));
    g_autoptr(TlcOutput) output = tlc_output_read(printed);
    TlcRun run = {spec, output};
    g_auto(Verdict) verdict = {0};
    g_autoptr(GError) error = NULL;
    if (tla_judge(&run, 0, &verdict, &error))
        tla_graded_review(&run, &verdict);
    g_assert_true(!error != (verdict.outcome == VERDICT_NONE));
}

void fuzz_tla(GBytes *input)
{
    g_autoptr(Files) files =
        fuzz_files(input, (const char *[]){"M.tla", "M.cfg", "Naturals.tla", NULL});
    fuzz_gather(files, "M.tla");
    judge(files, "");
}

void fuzz_tlc(GBytes *input)
{
    g_autoptr(Files) files = files_new();
    files_put_text(files, "M.tla", "---- MODULE M ----\nInv == TRUE\n====\n");
    files_put_text(files, "M.cfg", "INVARIANT Inv");
    judge(files, fuzz_part(input, 0));
}
