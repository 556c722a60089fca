#include "checkers/promela/listing.h"

#include "checkers/sweep.h"
#include "checkers/task_file.h"
#include "promela/text/lexer.h"

#include <math.h>
#include <string.h>

#define CHECKS " safety never acceptance progress "
#define VALUE_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_ +-*/%()[]<>=!&|^~?:.,@"

static const char *const TASK_KEYS[] = {"model", NULL};
static const char *const TEST_KEYS[] = {"check", "ltl", "formula", "fair", "defines", NULL};

static cJSON *listing_check(const Job *job, const char *path)
{
    cJSON *check = cJSON_CreateObject();
    json_set_text(check, "model", path);
    if (json_flag(job->spec, "graded"))
        json_set_flag(check, "graded", true);
    return check;
}

/* Nothing that could end the #define, start a comment, or close a bracket of the model's. */
static bool is_expression(const char *text)
{
    int depth = 0;
    for (const char *at = text; *at && depth >= 0; at++)
        depth += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
    return depth == 0 && !text[strspn(text, VALUE_CHARACTERS)] && !strstr(text, "/*") &&
           !strstr(text, "//") && !strstr(text, "%:") && !strstr(text, "::") &&
           !strstr(text, "<%") && !strstr(text, "%>");
}

static char *define_text(const cJSON *value)
{
    if (cJSON_IsBool(value))
        return g_strdup(cJSON_IsTrue(value) ? "1" : PML_SWITCHED_OFF);
    if (cJSON_IsString(value))
        return is_expression(value->valuestring) ? g_strdup(value->valuestring) : NULL;
    double number = cJSON_GetNumberValue(value);
    return number == floor(number) && number >= G_MININT32 && number <= G_MAXINT32
               ? g_strdup_printf("%d", (int)number)
               : NULL;
}

static char *read_define(const char *name, const cJSON *value, GError **error)
{
    if (!pml_is_name(name) || pml_is_reserved(name)) {
        fault(error, FAULT_INPUT, "\"%s\" cannot be a macro's name", name);
        return NULL;
    }
    char *text = define_text(value);
    if (!text)
        fault(error, FAULT_INPUT,
              "%s must be an integer of 32 bits, true, false or an expression on one line", name);
    return text;
}

/* `asked` is the test's own "fair", or NULL. Fairness changes nothing about safety. */
static void set_fairness(const Job *job, const cJSON *asked, cJSON *check)
{
    if (asked ? cJSON_IsTrue(asked)
              : json_flag(job->options, "fair") && !json_is(check, "check", "safety"))
        json_set_flag(check, "fair", true);
}

static bool read_test(const Job *job, const char *where, const cJSON *source, cJSON *check,
                      GError **error)
{
    int given = 0;
    for (const char *const *key = TEST_KEYS; strcmp(*key, "fair") != 0; key++) {
        if (!json_get(source, *key))
            continue;
        if (!json_text(source, *key))
            return task_refuse(job->entry, where, error, "\"%s\" must be a string", *key);
        json_set_text(check, *key, json_text(source, *key));
        given++;
    }
    const char *typed = json_text(check, "check");
    g_autofree char *kind = typed ? g_strstrip(g_ascii_strdown(typed, -1)) : NULL;
    if (kind)
        json_set_text(check, "check", kind);
    if (given != 1)
        return task_refuse(job->entry, where, error,
                           "a test needs exactly one of \"check\", \"ltl\" and \"formula\"");
    if (kind && (!pml_is_name(kind) || !pml_among(kind, CHECKS)))
        return task_refuse(job->entry, where, error,
                           "\"check\" must be safety, never, acceptance or progress");
    if (json_get(source, "fair") && !cJSON_IsBool(json_get(source, "fair")))
        return task_refuse(job->entry, where, error,
                           "\"fair\" must be true or false, without quotes");
    set_fairness(job, json_get(source, "fair"), check);
    return true;
}

bool listing_of_task(const Job *job, const char *path, Plan *plan, GError **error)
{
    if (!task_read_tests(job->entry, job->task, TASK_KEYS, TEST_KEYS, plan, error))
        return false;
    for (guint i = 0; i < plan->tests->len; i++) {
        Test *test = plan->tests->pdata[i];
        g_autofree char *where = g_strdup_printf("tests[%u]", i);
        test->check = listing_check(job, path);
        if (!read_test(job, where, test->source, test->check, error))
            return false;
    }
    return sweep_tests(job, plan, read_define, error);
}

static void add_test(const Job *job, Plan *plan, const char *name, const char *key,
                     const char *value)
{
    for (guint i = 0; i < plan->tests->len && json_get(job->options, "defines"); i++)
        if (strcmp(((const Test *)plan->tests->pdata[i])->name, name) == 0)
            return;
    Test *test = plan_add_test(plan, name, true);
    test->check = listing_check(job, job->entry);
    json_set_text(test->check, key, value);
    set_fairness(job, NULL, test->check);
}

static void add_properties(const Job *job, const PmlModel *model, Plan *plan)
{
    bool acceptance = reading_has_label(model, "accept");
    bool progress = reading_has_label(model, "progress");
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    pml_each (block, model->blocks) {
        if (!g_hash_table_add(listed, (char *)block->name))
            continue;
        bool clashes = strcmp(block->name, "safety") == 0 ||
                       (acceptance && strcmp(block->name, "acceptance") == 0) ||
                       (progress && strcmp(block->name, "progress") == 0);
        g_autofree char *name = g_strdup_printf("%s%.200s", clashes ? "ltl-" : "", block->name);
        add_test(job, plan, name, "ltl", block->name);
    }
    if (acceptance)
        add_test(job, plan, "acceptance", "check", "acceptance");
    if (progress)
        add_test(job, plan, "progress", "check", "progress");
}

/* The macros may decide which properties there are. In a sweep, a combination that does not load
 * spoils only its own tests. */
bool listing_of_model(Job *job, Plan *plan, PmlModel **lone, GError **error)
{
    g_autoptr(GPtrArray) variants = sweep_variants(job, "", NULL, read_define, error);
    if (!variants)
        return false;
    add_test(job, plan, "safety", "check", "safety");
    for (guint i = 0; i < variants->len; i++) {
        g_autoptr(cJSON) check = listing_check(job, job->entry);
        g_autoptr(GError) failure = NULL;
        sweep_apply(variants->pdata[i], check);
        verdict_clear(&plan->failure);
        g_autoptr(PmlModel) model = reading_load(job, check, &plan->failure, &failure);
        if (model) {
            add_properties(job, model, plan);
        } else if (variants->len == 1 || !g_error_matches(failure, FAULT, FAULT_SYNTAX)) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return false;
        }
        if (variants->len == 1)
            *lone = g_steal_pointer(&model);
    }
    return sweep_tests(job, plan, read_define, error);
}
