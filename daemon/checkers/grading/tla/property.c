#include "checkers/grading/tla/property.h"

#include "checkers/grading/own_files.h"
#include "checkers/grading/tla/loan.h"
#include "checkers/grading/tla/quote.h"
#include "checkers/grading/tla/witness.h"
#include "checkers/task_file.h"
#include "checkers/tla/diagnose.h"
#include "checkers/tla/graded.h"
#include "checkers/tla/launch.h"
#include "checkers/tla/tla_checker.h"
#include "spind/fault.h"
#include "spind/grading.h"
#include "spind/tla_config.h"

#include <string.h>

/* Each costs a start of Java, and each that is kept costs one for every student. */
#define MOST_MUTANTS_TRIED 24
#define MOST_MUTANTS_KEPT 6
#define FIRST_CRUDE_MUTANT 1000 /* those before it are subtle: see assets/Mutants.java */
/* A broken spec may have no end, so its search is cut off in proportion to the reference's. */
#define LEAST_STEPS 20000
#define STEPS_FACTOR 10

#define TEACHERS LOAN_PREFIX "reference"
#define STUDENTS LOAN_PREFIX "answer"
#define CHECKED LOAN_PREFIX "checked"

typedef enum { ASK_NOTHING, ASK_TEACHERS, ASK_STUDENTS, ASK_IMPLICATION } Question;

typedef struct {
    Loan loan;
    const char *name;
    LoanedProperty teachers, students;
    gint64 most_steps; /* on a broken spec */

    Question question; /* of the run at hand */
    TrialModel model;

    Plan *plan;
    bool comparable; /* the student's observes no variable that the teacher's does not */
    bool wider;      /* or else it observes all of those, so that it needs no stand-in for one */
    bool lenient;    /* it accepts a behaviour that the teacher's rejects */
    char *doubt;
    GError *error; /* of the whole job */
} Inquiry;

static void inquiry_clear(Inquiry *inquiry)
{
    loan_clear(&inquiry->loan);
    loaned_property_clear(&inquiry->teachers);
    loaned_property_clear(&inquiry->students);
    g_free(inquiry->doubt);
    g_clear_error(&inquiry->error);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Inquiry, inquiry_clear)

/* Returns whether the formula is temporal. */
static bool write_question(const Inquiry *inquiry, GString *definitions)
{
    bool teachers = inquiry->teachers.temporal, students = inquiry->students.temporal;
    g_string_append_printf(definitions, " " TEACHERS " == " LOAN_TEACHERS "!%s", inquiry->name);
    if (inquiry->loan.students)
        g_string_append_printf(definitions, " " STUDENTS " == " LOAN_STUDENTS "!%s", inquiry->name);
    g_string_append(definitions, " " CHECKED " == ");
    if (inquiry->question == ASK_IMPLICATION) {
        g_string_append_printf(definitions, "(%s" STUDENTS ") => (%s" TEACHERS ")",
                               teachers && !students ? "[]" : "",
                               students && !teachers ? "[]" : "");
        return teachers || students;
    }
    g_string_append(definitions, inquiry->question == ASK_STUDENTS ? STUDENTS : TEACHERS);
    return inquiry->question == ASK_STUDENTS ? students : teachers;
}

static void configure(LoanRun *run, GString *definitions)
{
    const Inquiry *inquiry = run->data;
    TlaSpec *spec = run->spec;
    g_autoptr(GArray) settings = tla_config_read(spec->config);
    g_autoptr(GString) behaviour = g_string_new(NULL);
    tla_config_each (setting, settings) {
        if (setting->role == TLA_BEHAVIOUR)
            g_string_append_printf(behaviour, "%s,", setting->name);
        if (setting->role == TLA_PROPERTY || setting->role == TLA_DEADLOCK)
            tla_config_erase(spec->config, setting);
    }
    bool temporal = write_question(inquiry, definitions);
    g_autofree char *written = spec->config;
    spec->config = g_strconcat(written, "\nCHECK_DEADLOCK FALSE\n",
                               inquiry->question == ASK_NOTHING ? ""
                               : temporal                       ? "PROPERTY " CHECKED
                                                                : "INVARIANT " CHECKED,
                               NULL);
    tla_spec_tell(spec, "describe", inquiry->loan.students ? TEACHERS "," STUDENTS : TEACHERS);
    spec->most_steps = inquiry->model.broken ? inquiry->most_steps : 0;
    if (inquiry->model.mutant >= 0) {
        g_autofree char *mutant = g_strdup_printf("%d", inquiry->model.mutant % FIRST_CRUDE_MUTANT);
        tla_spec_tell(spec, "crude", inquiry->model.mutant < FIRST_CRUDE_MUTANT ? "false" : "true");
        tla_spec_tell(spec, "mutant", mutant);
        tla_spec_tell(spec, "behaviour", behaviour->str);
    }
}

/* A failed assertion says nothing of the property. */
static ProbeResult ask(Inquiry *inquiry, Question question, LoanRun *run)
{
    if (inquiry->error)
        return PROBE_UNKNOWN;
    inquiry->question = question;
    loan_run_clear(run);
    *run = (LoanRun){inquiry->model.path, configure, .data = inquiry};
    ProbeResult result = loan_run(&inquiry->loan, run);
    if (loan_failed(run))
        inquiry->error = g_error_copy(run->error);
    return run->output && run->output->status == TLC_ASSERTION ? PROBE_UNKNOWN : result;
}

/* A state predicate is an invariant. Only the parser can tell, so the first run may be wasted. */
static ProbeResult ask_first(Inquiry *inquiry, Question question, LoanRun *run)
{
    LoanedProperty *property = question == ASK_TEACHERS ? &inquiry->teachers : &inquiry->students;
    bool guess = property->temporal;
    ProbeResult result = ask(inquiry, question, run);
    return loan_describe(run, question == ASK_TEACHERS ? TEACHERS : STUDENTS, property) &&
                   property->temporal != guess
               ? ask(inquiry, question, run)
               : result;
}

static bool was_cut_off(const LoanRun *run)
{
    return run->output && run->output->status == LAUNCHER_TOO_LONG;
}

/* A mutant must also be free of errors, which would stand in the way of a student's property. */
static ProbeResult try_teachers(void *data, TrialModel model)
{
    Inquiry *inquiry = data;
    inquiry->model = model;
    g_auto(LoanRun) run = {0};
    ProbeResult result = ask(inquiry, ASK_TEACHERS, &run);
    if (result != PROBE_VIOLATED || model.mutant < 0 ||
        tlc_output_last(run.output, TLC_TEMPORAL_PROPERTY))
        return result;
    return ask(inquiry, ASK_NOTHING, &run) == PROBE_HOLDS || was_cut_off(&run) ? PROBE_VIOLATED
                                                                               : PROBE_UNKNOWN;
}

static const TlaModule *find_definition(const Job *job, const TlaSpec *spec, const char *name)
{
    g_autoptr(GPtrArray) family = tla_spec_family(spec);
    for (guint i = 0; i < family->len; i++) {
        const TlaModule *module = family->pdata[i];
        if (own_files_have(job, module->path) && tla_module_defines(module, name))
            return module;
    }
    return NULL;
}

/* The model's own .cfg, or else that of the first test. */
static bool choose_config(const Job *job, const Plan *plan, cJSON *yardstick, GError **error)
{
    g_autofree char *config = tla_own_config(job, json_text(yardstick, "model"));
    const cJSON *first = plan->tests->len ? ((const Test *)plan->tests->pdata[0])->check : NULL;
    if (!config && !json_text(first, "config"))
        return task_refuse(
            job->entry, "property", error,
            "needs a .cfg of the model's name, with the specification and constants");
    json_set_text(yardstick, "config", config ? config : json_text(first, "config"));
    if (!config || json_is(first, "config", config))
        json_set_copy(yardstick, "defines", json_get(first, "defines"));
    return true;
}

static bool try_reference(Inquiry *inquiry, cJSON *yardstick, GError **error)
{
    const Job *job = inquiry->loan.job;
    inquiry->model = (TrialModel){json_text(yardstick, "model"), -1, false};
    g_auto(LoanRun) run = {0};
    if (ask_first(inquiry, ASK_TEACHERS, &run) != PROBE_HOLDS) {
        if (!run.error)
            return task_refuse(job->entry, "property", error, "the reference fails %s",
                               inquiry->name);
        g_propagate_error(error, g_steal_pointer(&run.error));
        return false;
    }
    inquiry->most_steps = LEAST_STEPS + STEPS_FACTOR * run.output->steps;
    json_set_flag(yardstick, "temporal", inquiry->teachers.temporal);
    /* Twice as many, so that a property which fails a little later is still seen to. */
    json_set_number(yardstick, "most_steps", 2 * inquiry->most_steps);
    return true;
}

static bool conclude(Inquiry *inquiry, GError **error)
{
    if (!inquiry->error)
        return !*error;
    g_clear_error(error);
    g_propagate_error(error, g_steal_pointer(&inquiry->error));
    return false;
}

bool tla_property_try(Job *job, const Plan *plan, cJSON *resolved, GError **error)
{
    const char *name = json_text(job->task, "property");
    g_autofree char *path = task_model_path(job, error);
    g_autoptr(TlaSpec) spec = path ? tla_spec_read(job, path, true, error) : NULL;
    if (!spec)
        return false;
    if (!find_definition(job, spec, name))
        return task_refuse(job->entry, "property", error,
                           "the module that the student writes must define %s, without parameters",
                           name);
    cJSON *yardstick = json_set_object(resolved, "yardstick");
    json_set_text(yardstick, "model", path);
    if (!choose_config(job, plan, yardstick, error))
        return false;
    if (job->quick)
        return job_postpone(job, NULL, error);

    g_auto(Inquiry) inquiry = {
        {job, json_text(yardstick, "config"), json_get(yardstick, "defines"), .teachers = path},
        .name = name};
    Candidate teachers = {job, try_teachers, &inquiry};
    if (try_reference(&inquiry, yardstick, error) &&
        behaviour_list_teachers(teachers, yardstick, error))
        for (int first = 0;
             first <= FIRST_CRUDE_MUTANT && !json_first(json_get(yardstick, "broken"));
             first += FIRST_CRUDE_MUTANT)
            behaviour_list_mutants(teachers, yardstick, first, MOST_MUTANTS_TRIED,
                                   MOST_MUTANTS_KEPT);
    return conclude(&inquiry, error);
}

static bool has(char **names, const char *name)
{
    return g_strv_contains((const char *const *)names, name);
}

static bool has_all(char **names, char **wanted)
{
    while (*wanted && has(names, *wanted))
        wanted++;
    return !*wanted;
}

/* The specification itself holds on the reference and fails on most broken specs. */
static char *doubt_definition(const Inquiry *inquiry, const LoanRun *run)
{
    if (inquiry->students.lacking)
        return g_strdup_printf("it observes %s, which the reference lacks",
                               inquiry->students.lacking);
    if (run->error && run->error->code != FAULT_LIMIT) {
        g_autofree char *cause = loan_explain(run);
        return g_strdup_printf("TLC cannot check it on the reference: %s", cause);
    }
    g_autoptr(GArray) settings = tla_config_read(run->spec->config);
    for (char **used = inquiry->students.definitions; *used; used++) {
        if (has(inquiry->teachers.definitions, *used))
            continue;
        if (tla_graded_meddles(*used))
            return g_strdup_printf("it uses %s, which can stop or skew the search", *used);
        if (strcmp(*used, "Next") == 0 || tla_config_find(settings, TLA_BEHAVIOUR, *used))
            return g_strdup_printf("it restates the spec's own %s", *used);
    }
    return NULL;
}

static ProbeResult try_students_on_reference(Inquiry *inquiry)
{
    g_auto(LoanRun) run = {0};
    ProbeResult result = ask_first(inquiry, ASK_STUDENTS, &run);
    Verdict *flaw = &run.verdict;
    if (!inquiry->students.variables && run.error && !inquiry->error && result == PROBE_UNKNOWN &&
        own_files_have(inquiry->loan.job, flaw->file)) {
        verdict_place(&inquiry->plan->failure, flaw->file, flaw->line, flaw->column);
        inquiry->error = g_steal_pointer(&run.error);
    }
    if (!inquiry->students.variables || !loan_describe(&run, TEACHERS, &inquiry->teachers))
        return result;
    inquiry->comparable = has_all(inquiry->teachers.variables, inquiry->students.variables);
    inquiry->wider =
        !inquiry->comparable && has_all(inquiry->students.variables, inquiry->teachers.variables);
    if (result != PROBE_VIOLATED)
        inquiry->doubt = doubt_definition(inquiry, &run);
    return inquiry->doubt ? PROBE_UNKNOWN : result;
}

/* Failing somewhere on a broken spec is not enough where the two can be compared: it must fail on
 * each behaviour that the teacher's does, as one about a single process would not. */
static ProbeResult try_students(void *data, TrialModel model)
{
    Inquiry *inquiry = data;
    inquiry->model = model;
    if (!model.broken)
        return try_students_on_reference(inquiry);
    g_auto(LoanRun) run = {0};
    ProbeResult implied = (inquiry->comparable || inquiry->wider) && !inquiry->lenient
                              ? ask(inquiry, ASK_IMPLICATION, &run)
                              : PROBE_UNKNOWN;
    if (implied == PROBE_HOLDS)
        return PROBE_VIOLATED;
    if (implied == PROBE_VIOLATED) {
        inquiry->lenient = true;
        witness_add(inquiry->plan->info, json_get(run.verdict.evidence, "counterexample"),
                    inquiry->teachers.variables);
    }
    ProbeResult result = ask(inquiry, ASK_STUDENTS, &run);
    return was_cut_off(&run) ? PROBE_HOLDS : result;
}

/* The spec has no .cfg at hand-in, so only the translator and the parser are heard. */
static bool parse(Job *job, TlaSpec *spec, Plan *plan, GError **error)
{
    spec->config = g_strdup("");
    spec->only_read = true;
    g_autoptr(TlcOutput) output = NULL;
    if (!tla_launch(job, spec, &output, error))
        return false;
    g_tree_remove_all(job->artifacts);
    return (output->status != TLC_BAD_MODULE && output->status != LAUNCHER_BAD_ALGORITHM) ||
           tla_diagnose(&(TlcRun){spec, output}, &plan->failure, error);
}

static bool try_answer(Job *job, Plan *plan, const char *path, const char *name, GError **error)
{
    const cJSON *yardstick = json_get(job->task, "yardstick");
    g_autofree char *lender = g_strconcat(REFERENCE_FOLDER, json_text(yardstick, "model"), NULL);
    g_autofree char *config = g_strconcat(REFERENCE_FOLDER, json_text(yardstick, "config"), NULL);
    bool temporal = json_flag(yardstick, "temporal");
    g_auto(Inquiry) inquiry = {
        {job, config, json_get(yardstick, "defines"), lender, .students = path},
        name,
        {.temporal = temporal},
        {.temporal = temporal},
        json_int(yardstick, "most_steps", 0),
        .plan = plan};
    cJSON *behaviour = behaviour_judge((Candidate){job, try_students, &inquiry}, plan);
    if (inquiry.wider && inquiry.lenient && !inquiry.doubt &&
        json_int(behaviour, "caught", 0) == json_int(behaviour, "broken", -1))
        inquiry.doubt = g_strdup("it observes more than the reference's does, and fails on every "
                                 "broken spec, yet not on every behaviour that that one rejects");
    if (inquiry.doubt)
        json_set_text(behaviour, "doubt", inquiry.doubt);
    if (inquiry.lenient)
        json_set_flag(behaviour, "lenient", true);
    return conclude(&inquiry, error);
}

bool tla_property_examine(Job *job, Plan *plan, GError **error)
{
    const char *name = json_text(job->task, "property");
    g_autofree char *path = task_model_path(job, error);
    g_autoptr(TlaSpec) spec = path ? tla_spec_read(job, path, true, error) : NULL;
    if (!spec)
        return false;
    const TlaModule *module = find_definition(job, spec, name);
    if (!module)
        return fault_in(error, FAULT_INPUT, own_files_first(job),
                        "it must define %s, without parameters", name);
    if (job->quick)
        return job_postpone(job, NULL, error);
    g_autofree char *formula = quote_definition(module, name);
    json_set_text(plan->info, "formula", formula);
    return json_get(job->task, "yardstick") ? try_answer(job, plan, module->path, name, error)
                                            : parse(job, spec, plan, error);
}
