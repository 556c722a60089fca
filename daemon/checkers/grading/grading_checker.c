#include "checkers/grading/grading_checker.h"

#include "checkers/grading/answer.h"
#include "checkers/grading/reference.h"
#include "checkers/grading/rubric.h"
#include "checkers/ltl_budget.h"
#include "checkers/trace/trace_checker.h"
#include "grading/renaming.h"
#include "ltl/parse.h"
#include "ltl/print.h"
#include "spind/json_file.h"

/* Makes job->task the trace task of the public tests with the student's formula. */
static bool take_public_tests(Job *job, GError **error)
{
    const char *path = json_text(job->spec, "rubric");
    GBytes *content = job_file(job, path ? path : "", error);
    g_autoptr(cJSON) json = content ? json_file_parse(content, path, error) : NULL;
    if (!json)
        return false;
    json_set_text(json, "formula", "true");
    g_autoptr(Plan) public_tests = plan_new(), own_tests = plan_new();
    g_autoptr(TraceTask) public = reference_read_task(path, json, public_tests, error);
    g_autoptr(TraceTask) own =
        public ? reference_read_task(job->entry, job->task, own_tests, error) : NULL;
    g_auto(Renaming) renaming = {0};
    g_autoptr(cJSON) notes = cJSON_CreateArray();
    if (!own || !renaming_find(&renaming, own->formula, public->pool, notes, error))
        return false;
    if (renaming.doubt)
        return fault(error, FAULT_INPUT, "%s: predicates: %s", job->entry, renaming.doubt);
    g_autofree char *formula = ltl_print(renaming.formula);
    json_set_text(json, "formula", formula);
    cJSON_Delete(job->task);
    job->task = g_steal_pointer(&json);
    return true;
}

static bool run_public_tests(Job *job, Plan *plan, GError **error)
{
    return take_public_tests(job, error) &&
           (!json_first(json_get(job->task, "tests")) || TRACE_CHECKER.open(job, plan, error));
}

static bool export_public_test(Job *job, const char *test, GError **error)
{
    return take_public_tests(job, error) && TRACE_CHECKER.export(job, test, error);
}

/* The entry is a trace task whose formula is the assumption. For each of its "answers", "classes"
 * gets the index of the first that is known to be equivalent. */
static bool group_answers(Job *job, Plan *plan, GError **error)
{
    g_autoptr(TraceTask) task = reference_read_task(job->entry, job->task, plan, error);
    if (!task)
        return false;
    g_autoptr(Partition) partition = partition_new(task->formula);
    g_autoptr(GHashTable) indexes = g_hash_table_new(NULL, NULL);
    StageClock clock = stage_clock_start(job, STAGE_TRANSLATE, "ltl_compare");
    LtlBudget budget = ltl_budget_of(&clock);
    cJSON *classes = json_set_array(plan->info, "classes");
    int index = 0;
    json_each (text, json_get(job->task, "answers")) {
        const Ltl *first = NULL;
        const Ltl *formula = cJSON_IsString(text) && !stage_clock_spent(&clock)
                                 ? ltl_parse(task->pool, text->valuestring, NULL, NULL)
                                 : NULL;
        if (formula && partition_add(partition, formula, &budget, &first, NULL) &&
            !g_hash_table_contains(indexes, first))
            g_hash_table_insert(indexes, (void *)first, GINT_TO_POINTER(index));
        cJSON_AddItemToArray(
            classes, cJSON_CreateNumber(first ? GPOINTER_TO_INT(g_hash_table_lookup(indexes, first))
                                              : index));
        index++;
    }
    return !job->quick || !stage_clock_spent(&clock) || job_postpone(job, NULL, error);
}

/* The task only holds files. */
static bool keep_files(G_GNUC_UNUSED Job *job, G_GNUC_UNUSED Plan *plan,
                       G_GNUC_UNUSED GError **error)
{
    return true;
}

static const struct {
    const char *name;
    bool (*open)(Job *job, Plan *plan, GError **error);
} STEPS[] = {
    {"rubric", rubric_validate},  {"review", rubric_review}, {"answer", answer_examine},
    {"public", run_public_tests}, {"group", group_answers},  {"keep", keep_files},
};

static bool accepts(const Job *job)
{
    return json_text(job->spec, "grading") != NULL;
}

static bool open_task(Job *job, Plan *plan, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(STEPS); i++)
        if (json_is(job->spec, "grading", STEPS[i].name))
            return STEPS[i].open(job, plan, error);
    return fault(error, FAULT_INPUT, "unknown step of grading");
}

const Checker GRADING_CHECKER = {
    .name = "grading",
    .accepts = accepts,
    .open = open_task,
    .export = export_public_test,
};
