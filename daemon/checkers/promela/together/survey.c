#include "checkers/promela/together/survey.h"

#include "checkers/promela/search/pan_patch.h"
#include "checkers/promela/search/parallel.h"
#include "checkers/promela/together/claims.h"
#include "checkers/spin/parallel/program.h"

#define MOST_QUESTIONS 128
#define MOST_CLAIM_BYTES (64 << 10) /* of all claims together */
#define BRIEF_STATES 50000

/* With these a claim would change how SPIN must be run, or is one for pan alone. */
#define UNFIT_FEATURES                                                                             \
    (PML_USES_REMOTE_VARIABLE | PML_USES_MOVES | PML_USES_PRIORITY | PML_USES_NON_PROGRESS |       \
     PML_USES_TIMEOUT)

struct SurveyEntry {
    char *claim; /* NULL for safety */
    Question question;
    bool minor, statewise;

    char *output; /* NULL unless it is answered */
    GBytes *trail;
};

struct Survey {
    Job *job;
    cJSON *check; /* only its model and its defines */
    GPtrArray *entries;
    size_t claim_bytes;
    bool asking;

    PmlModel *model;
    Subject *subject;
    Pan pan;
    char *preamble; /* the part of the log that all answers share */
    const SurveyEntry *culprit;
};

static void entry_free(void *data)
{
    SurveyEntry *entry = data;
    g_free(entry->claim);
    g_free(entry->output);
    g_bytes_unref(entry->trail);
    g_free(entry);
}

Survey *survey_new(Job *job, const cJSON *check)
{
    Survey survey = {job, reading_model_of(check), g_ptr_array_new_with_free_func(entry_free),
                     .asking = true};
    return g_memdup2(&survey, sizeof survey);
}

void survey_free(Survey *survey)
{
    pan_clear(&survey->pan);
    g_clear_pointer(&survey->subject, subject_free);
    g_clear_pointer(&survey->model, pml_model_free);
    g_ptr_array_unref(survey->entries);
    cJSON_Delete(survey->check);
    g_free(survey->preamble);
    g_free(survey);
}

bool survey_is_about(const Survey *survey, const cJSON *check)
{
    g_autoptr(cJSON) model = reading_model_of(check);
    return survey && cJSON_Compare(survey->check, model, true);
}

bool survey_is_asking(const Survey *survey)
{
    return survey && survey->asking;
}

static bool is_fit(const Property *property)
{
    return property->goal == GOAL_SAFETY ||
           (property->goal == GOAL_LTL && !property->counts_steps &&
            !(pml_features(property->claim) & UNFIT_FEATURES));
}

static SurveyEntry *find(const Survey *survey, const Property *property)
{
    for (guint i = 0; survey && i < survey->entries->len; i++) {
        SurveyEntry *entry = survey->entries->pdata[i];
        if (g_strcmp0(entry->claim, property->claim_text) == 0 &&
            entry->question.fair == (property->fair && property->claim_cycles))
            return is_fit(property) ? entry : NULL;
    }
    return NULL;
}

const SurveyEntry *survey_ask(Survey *survey, const Property *property, bool minor)
{
    SurveyEntry *entry = find(survey, property);
    size_t size = property->claim_text ? strlen(property->claim_text) : 0;
    if (!entry && is_fit(property) && survey->entries->len < MOST_QUESTIONS &&
        survey->claim_bytes + size <= MOST_CLAIM_BYTES) {
        bool safety = property->goal == GOAL_SAFETY, cycles = property->claim_cycles;
        entry = g_new(SurveyEntry, 1);
        *entry = (SurveyEntry){g_strdup(property->claim_text),
                               {QUESTION_UNCLAIMED, cycles, cycles && property->fair, safety},
                               .minor = true};
        g_ptr_array_add(survey->entries, entry);
        survey->claim_bytes += size;
    }
    if (!entry)
        return NULL;
    entry->minor &= minor;
    entry->statewise |= !minor && (entry->question.safety || property->invariant);
    return entry;
}

bool survey_is_statewise(const SurveyEntry *entry)
{
    return entry && entry->statewise;
}

bool survey_has_answered(const SurveyEntry *entry)
{
    return entry && entry->output;
}

bool survey_is_allowed(const Job *job)
{
    return !json_is(job->options, "search", "pan") && !json_get(job->options, "depth");
}

static bool is_searchable(const PmlModel *model)
{
    pml_each (process, model->processes)
        if (process->kind == PML_TRACE)
            return false;
    return !model->has_c && model->processes.count;
}

static bool generate(Survey *survey, const GPtrArray *claims, GError **error)
{
    Job *job = survey->job;
    g_auto(Verdict) unused = {0};
    survey->model = reading_load(job, survey->check, &unused, error);
    if (!survey->model || !is_searchable(survey->model))
        return false;
    g_autofree char *text = claims_side_by_side(claims);
    const PmlToken *somewhere = survey->model->processes.at[0]->token;
    Pass pass;
    pass_start(&pass, job);
    const PmlProcess *claim = pml_read_made_claim(
        survey->model, text, (PmlTokens){somewhere, somewhere}, &pass.budget, pass.report, error);
    Property all = {.goal = GOAL_LTL, .claim = claim, .claim_cycles = true, .company = claim};
    return pass_end(&pass, &unused, error) &&
           (survey->subject = subject_new(job, survey->model, &all, &unused, error)) &&
           pan_generate(&survey->pan, job, survey->subject, error) &&
           parallel_search_suits(&survey->pan);
}

/* A module says only once which processes have started, and each answer needs that. */
static char *lines_on_processes(const char *output)
{
    GString *lines = g_string_new(NULL);
    for (const char *at = output; (at = strstr(at, "\n" PAN_PATCH_STARTED)); at++)
        g_string_append_len(lines, at + 1, (gssize)strcspn(at + 1, "\n") + 1);
    return g_string_free(lines, false);
}

/* Returns the report on each question that the search came to. A reference that could mean several
 * processes is noted only once, so then no report can be trusted. */
static char **search(Survey *survey, const GPtrArray *claims, const ParallelSearch *settings)
{
    Job *job = survey->job;
    g_autoptr(GError) failure = NULL;
    if (generate(survey, claims, &failure))
        parallel_search_run(&survey->pan, settings, &failure);
    GBytes *log = files_get(job->artifacts, VERIFIER_LOG);
    g_autofree char *text =
        log ? g_strndup(g_bytes_get_data(log, NULL), g_bytes_get_size(log)) : NULL;
    g_tree_remove(job->artifacts, VERIFIER_LOG);
    const char *first = text ? strstr(text, "\n" PARALLEL_QUESTION) : NULL;
    if (!first || failure || survey->pan.crowded)
        return g_new0(char *, 1);
    survey->preamble = g_strndup(text, first + 1 - text);
    g_autofree char *started = lines_on_processes(survey->pan.output);
    g_auto(GStrv) parts = g_strsplit(survey->pan.output, "\n" PARALLEL_QUESTION, -1);
    g_autoptr(GStrvBuilder) reports = g_strv_builder_new();
    for (char **part = parts + 1; *part; part++) {
        const char *rest = *part + strspn(*part, G_CSET_DIGITS "\n");
        g_autofree char *report = g_strconcat(started, rest, "\n", NULL);
        g_strv_builder_add(reports, report);
    }
    return g_strv_builder_end(reports);
}

static void read_report(const char *output, PanReport *report)
{
    g_auto(ProcessResult) result = {.output = g_string_new(output)};
    pan_report_read(&result, report);
}

static PanOutcome outcome_of(const char *output)
{
    g_auto(PanReport) report = {.outcome = PAN_CONFUSED};
    if (output)
        read_report(output, &report);
    return report.outcome;
}

static int minor_last(const void *a, const void *b)
{
    return (*(SurveyEntry *const *)a)->minor - (*(SurveyEntry *const *)b)->minor;
}

void survey_run_briefly(Survey *survey)
{
    Job *job = survey->job;
    GPtrArray *entries = survey->entries;
    survey->asking = false;
    g_ptr_array_sort(entries, minor_last);
    if (entries->len < 2 || ((const SurveyEntry *)entries->pdata[1])->minor || job->postponed)
        return;
    g_autoptr(GPtrArray) claims = g_ptr_array_new();
    g_autoptr(GArray) questions = g_array_new(false, false, sizeof(Question));
    for (guint i = 0; i < entries->len; i++) {
        SurveyEntry *entry = entries->pdata[i];
        guint part = claims->len;
        if (entry->claim &&
            !g_ptr_array_find_with_equal_func(claims, entry->claim, g_str_equal, &part))
            g_ptr_array_add(claims, entry->claim);
        entry->question.part = entry->claim ? (int)part + 1 : QUESTION_UNCLAIMED;
        g_array_append_val(questions, entry->question);
    }
    bool hungry = job->hungry;
    g_auto(GStrv) reports = search(survey, claims,
                                   &(ParallelSearch){.most_states = BRIEF_STATES,
                                                     .patience = STAGE_QUICK_SECONDS,
                                                     .questions = questions});
    job->hungry = hungry;
    g_clear_pointer(&job->postponed, cJSON_Delete);
    for (guint i = 0; i < entries->len && reports[i]; i++) {
        SurveyEntry *entry = entries->pdata[i];
        PanOutcome outcome = outcome_of(reports[i]);
        g_autofree char *name = parallel_trail_name(i);
        /* Errors are worded from the verifier's own files, which only a search alone leaves. */
        if (pan_is_violation(outcome) && (outcome != PAN_BAD_INDEX || entry->question.safety))
            entry->trail = job_read(job, name, NULL);
        if (entry->trail || outcome == PAN_HOLDS)
            entry->output = g_strdup(reports[i]);
    }
}

void survey_run_as_one(Survey *survey)
{
    Job *job = survey->job;
    survey->asking = false;
    if (job->postponed)
        return;
    g_autoptr(GPtrArray) invariants = g_ptr_array_new(), claims = g_ptr_array_new();
    SurveyEntry *safety = NULL;
    for (guint i = 0; i < survey->entries->len; i++) {
        SurveyEntry *entry = survey->entries->pdata[i];
        if (entry->statewise && entry->claim) {
            g_ptr_array_add(invariants, entry);
            g_ptr_array_add(claims, entry->claim);
        } else if (entry->statewise) {
            safety = entry;
        }
    }
    g_autofree char *claim = claims_of_invariants(claims);
    g_ptr_array_set_size(claims, 0);
    g_ptr_array_add(claims, claim);
    g_autoptr(GArray) questions = g_array_new(false, false, sizeof(Question));
    g_array_append_val(questions, ((Question){.part = 1, .safety = safety}));
    g_auto(GStrv) reports =
        search(survey, claims,
               &(ParallelSearch){.reduce = true,
                                 .patience = job->quick ? STAGE_QUICK_SECONDS : 0,
                                 .questions = questions});
    const PanReport *report = &survey->pan.report;
    if (report->outcome == PAN_INTERRUPTED && job->quick && *reports)
        job_postpone(job, NULL, NULL);
    if (report->outcome == PAN_OUT_OF_MEMORY)
        stage_out_of_memory(job, STAGE_VERIFY, NULL);
    for (guint i = 0; *reports && report->outcome == PAN_HOLDS && i < survey->entries->len; i++) {
        SurveyEntry *entry = survey->entries->pdata[i];
        entry->output = entry->statewise ? g_strdup(*reports) : NULL;
    }
    if (!*reports || !pan_is_violation(report->outcome))
        return;
    int broken = claims_broken_invariant(report->message);
    survey->culprit =
        broken >= 0 && (guint)broken < invariants->len ? invariants->pdata[broken] : safety;
}

const SurveyEntry *survey_culprit(const Survey *survey)
{
    return survey->culprit;
}

PanOutcome survey_outcome(const Property *property)
{
    const SurveyEntry *entry = find(property->survey, property);
    return outcome_of(entry ? entry->output : NULL);
}

const PmlProcess *survey_company(const Property *property)
{
    const SurveyEntry *entry = find(property->survey, property);
    return survey_has_answered(entry) ? property->survey->subject->property.company : NULL;
}

GBytes *survey_recall(const Subject *subject, Pan *pan)
{
    const Survey *survey = subject->property.survey;
    const SurveyEntry *entry = find(survey, &subject->property);
    *pan = (Pan){survey->job, subject, .unmerged = survey->pan.unmerged, .fair = subject->fair,
                 .by_parallel = true};
    read_report(entry->output, &pan->report);
    pan_keep_output(pan, entry->output);
    g_autofree char *log = g_strconcat(survey->preamble, entry->output, NULL);
    files_put_text(survey->job->artifacts, VERIFIER_LOG, log);
    return entry->trail ? g_bytes_ref(entry->trail) : NULL;
}
