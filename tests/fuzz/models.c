/* Promela and TLA+, and what their tools print. */
#include "targets.h"

#include "checkers/grading/promela/atoms.h"
#include "checkers/grading/promela/census.h"
#include "checkers/grading/promela/fingerprint.h"
#include "checkers/grading/promela/signals.h"
#include "checkers/grading/promela/variants.h"
#include "checkers/grading/tla/fingerprint.h"
#include "checkers/promela/decide.h"
#include "checkers/promela/evidence/replay.h"
#include "checkers/promela/wording.h"
#include "checkers/spin/pan_report.h"
#include "checkers/tla/graded.h"
#include "checkers/tla/judge.h"
#include "checkers/trace/report.h"
#include "spind/text.h"

#define TRAIL_MODEL "byte x; init { printf(\"x is %d, %c\\n\", x, x); printf(\"%e\", x) }"

static Job job_of(Files *files)
{
    static Config config = {.embedded_c = true};
    static const Site SITE = {.config = &config, .cancel_fd = -1};
    config.stages[STAGE_GENERATE] = (StageLimits){.seconds = 5, .memory_mb = 256};
    return (Job){.site = &SITE,
                 .entry = "m.pml",
                 .files = files,
                 .memory_mb = 256,
                 .stages = cJSON_CreateArray()};
}

static void read_property(Job *job, PmlModel *model, const char *key, const char *value)
{
    g_autoptr(cJSON) check = cJSON_CreateObject();
    g_auto(Verdict) verdict = {0};
    g_autoptr(GError) error = NULL;
    json_set_text(check, key, value);
    g_assert_true(decide_nothing(job, model, check, &verdict, &error) == !error);
}

/* What we write for SPIN must be Promela, and mean no error that the user's text did not. */
static void print_and_read_again(Job *job, PmlModel *model, Goal goal)
{
    g_auto(Verdict) verdict = {0};
    g_autoptr(GError) error = NULL;
    g_autoptr(Subject) subject =
        subject_new(job, model, &(Property){.goal = goal}, &verdict, &error);
    if (!subject)
        return;
    for (guint line = 1; line <= MIN(subject->listing->lines->len, 200); line++)
        if (subject_statement(subject, line) && subject_is_private(subject, line))
            g_free(wording_statement(subject, subject_statement(subject, line)));
    g_autoptr(PmlListing) listing = pml_print(subject->plain, PML_FOR_PEOPLE, false);
    g_autoptr(cJSON) check = cJSON_Parse("{\"model\": \"plain.pml\"}");
    files_put_text(job->files, "plain.pml", listing->text->str);
    G_GNUC_UNUSED g_autoptr(PmlModel) again = reading_load(job, check, &verdict, &error);
    if (!model->has_c && g_error_matches(error, FAULT, FAULT_SYNTAX))
        g_error("%s\n%s", error->message, listing->text->str);
}

/* What a grading makes of the tree, short of a search. */
static void examine_as_answer(Job job, PmlModel *model, guint choice)
{
    g_autoptr(cJSON) spec = cJSON_Parse("{\"own\": [\"m.pml\"], \"model\": \"m.pml\"}");
    job.spec = job.task = spec;
    cJSON_Delete(fingerprint_answer(&job));
    g_assert_cmpint(census_of(model).processes, >=, 0);
    pml_each (block, model->blocks) {
        g_auto(Verdict) verdict = {0};
        g_auto(Formula) formula = {0};
        g_autoptr(GError) error = NULL;
        if (!formula_read(&job, model, block, &formula, &verdict, &error))
            continue;
        g_array_unref(signals_of(&formula));
        atoms_possible(&formula);
    }
    g_autoptr(GPtrArray) report = pml_report_new();
    pml_source_begin(model->source, NULL, report);
    Variant variant = {1 + choice % VARIANT_MUTANT, (int)(choice / VARIANT_MUTANT % 8)};
    if (!model->has_c && variant_apply(model, variant, json_get(spec, "own")))
        print_and_read_again(&job, model, GOAL_SAFETY);
}

/* The model, a file that it may include, and a test's formula. */
void fuzz_promela(GBytes *input)
{
    g_autoptr(Files) files = fuzz_files(input, WORDS("m.pml", "m.h"));
    fuzz_gather(files, "m.pml");
    Job job = job_of(files);
    G_GNUC_UNUSED g_autoptr(cJSON) stages = job.stages;
    g_autoptr(cJSON) check = cJSON_Parse("{\"model\": \"m.pml\", \"graded\": true}");
    json_set_text(check, "formula", fuzz_part(input, 2));
    if (strstr(fuzz_part(input, 0), "define N"))
        json_set_text(json_set_object(check, "defines"), "N", "3");
    g_auto(Verdict) verdict = {0};
    g_autoptr(GError) error = NULL;
    g_autoptr(PmlModel) model = reading_load(&job, check, &verdict, &error);
    g_assert_true(!model == !!error);
    if (!model)
        return;
    read_property(&job, model, "formula", "");
    pml_each (block, model->blocks)
        read_property(&job, model, "ltl", block->name);
    print_and_read_again(&job, model, GOAL_SAFETY);
    print_and_read_again(&job, model, GOAL_PROGRESS);
    examine_as_answer(job, model, g_bytes_get_size(input));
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
    Job job = job_of(files);
    G_GNUC_UNUSED g_autoptr(cJSON) stages = job.stages;
    g_autoptr(cJSON) check = cJSON_Parse("{\"model\": \"m.pml\"}");
    g_auto(Verdict) verdict = {0};
    g_autoptr(GError) error = NULL;
    g_autoptr(PmlModel) model = reading_load(&job, check, &verdict, &error);
    g_autoptr(Subject) subject =
        subject_new(&job, model, &(Property){.goal = GOAL_PROGRESS}, &verdict, &error);
    g_autofree char *state = g_strdup(fuzz_part(input, 0)), *steps = g_strdup(fuzz_part(input, 1));
    bool variant = g_bytes_get_size(input) % 2;
    Transcript *transcript = transcript_new(subject);
    transcript_read_state(transcript, state, 0);
    transcript_read_steps(transcript, steps, variant);
    Replay replay = transcript_finish(transcript, variant, !variant);
    replay_clear(&replay);

    const char *text = fuzz_part(input, 2);
    g_autoptr(GBytes) trail = g_bytes_new_static(text, strlen(text));
    replay_ends_in_claim(trail);
}

static void judge(Files *files, const char *printed)
{
    g_autoptr(cJSON) defines = cJSON_Parse("{\"N\": \"1..2\"}");
    Job job = {.files = files};
    TlaSpec *others[] = {tla_spec_gather(&job, "M.tla", "M.cfg", defines, false, NULL),
                         tla_spec_gather(&job, "M.tla", NULL, NULL, false, NULL)};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        g_clear_pointer(&others[i], tla_spec_free);
    g_autoptr(TlaSpec) spec = tla_spec_gather(&job, "M.tla", "M.cfg", NULL, true, NULL);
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
    g_autoptr(Files) files = fuzz_files(input, WORDS("M.tla", "M.cfg", "Naturals.tla"));
    fuzz_gather(files, "M.tla");
    judge(files, "");
    g_autoptr(cJSON) spec = cJSON_Parse("{\"own\": [\"M.tla\"]}");
    cJSON_Delete(tla_fingerprint(&(Job){.files = files, .spec = spec}));
}

void fuzz_tlc(GBytes *input)
{
    g_autoptr(Files) files = files_new();
    files_put_text(files, "M.tla", "---- MODULE M ----\nInv == TRUE\n====\n");
    files_put_text(files, "M.cfg", "INVARIANT Inv");
    judge(files, fuzz_part(input, 0));
}
