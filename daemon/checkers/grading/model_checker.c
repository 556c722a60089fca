#include "checkers/grading/model_checker.h"

#include "checkers/grading/subcheck.h"
#include "grading/terms.h"
#include "spind/course/names.h"
#include "spind/formats.h"
#include "spind/tla_text.h"

#include <string.h>

static bool is_reference(const Job *job)
{
    return json_is(job->spec, "grading", "reference");
}

static bool accepts(const Job *job)
{
    return is_reference(job) || json_is(job->spec, "grading", "model");
}

/* The student's `Counter.tla` answers `counter.tla`, so its module must take that name too. */
static void rename_module(Files *files, const char *path)
{
    GBytes *content = files_get(files, path);
    const char *data = content ? g_bytes_get_data(content, NULL) : NULL;
    if (!data || !format_is(path, LANGUAGE_TLA) ||
        !g_utf8_validate(data, g_bytes_get_size(content), NULL))
        return;
    g_autofree char *text = tla_text_clean(data);
    g_autofree char *wanted = path_without_extension(names_last_part(path));
    g_auto(TlaOutline) outline = tla_outline(text);
    if (!outline.name || strcmp(outline.name, wanted) == 0)
        return;
    g_autofree char *folded = names_fold(outline.name), *goal = names_fold(wanted);
    if (strcmp(folded, goal) != 0)
        return;
    const char *name = g_strrstr_len(text, outline.body, outline.name);
    g_autofree char *renamed =
        g_strdup_printf("%.*s%s%s", (int)(name - text), text, wanted, name + strlen(outline.name));
    files_put_text(files, path, renamed);
}

/* The test as a task file would list it, whatever the rubric left unsaid. */
static void spell_out(const Test *test, cJSON *into)
{
    static const char *const OF_SOURCE[] = {"note", "hidden", "required", "points"};
    static const char *const OF_CHECK[] = {"check", "ltl", "formula", "fair", "config"};
    json_set_text(into, "name", test->name);
    json_set_flag(into, "expected", test->expected);
    for (size_t i = 0; i < G_N_ELEMENTS(OF_SOURCE); i++)
        if (json_get(test->source, OF_SOURCE[i]))
            json_set_copy(into, OF_SOURCE[i], json_get(test->source, OF_SOURCE[i]));
    for (size_t i = 0; i < G_N_ELEMENTS(OF_CHECK); i++)
        if (json_get(test->check, OF_CHECK[i]))
            json_set_copy(into, OF_CHECK[i], json_get(test->check, OF_CHECK[i]));
    const cJSON *written = json_get(test->source, "defines");
    cJSON *defines =
        json_first(json_get(test->check, "defines")) ? json_set_object(into, "defines") : NULL;
    json_each (define, json_get(test->check, "defines")) {
        const cJSON *value = json_get(written, define->string);
        json_set_copy(defines, define->string, value && !cJSON_IsArray(value) ? value : define);
    }
}

static bool describe_exercise(const Job *job, Plan *plan, GError **error)
{
    g_autoptr(cJSON) resolved = job->task ? cJSON_Duplicate(job->task, true) : cJSON_CreateObject();
    if (!job->task)
        json_set_text(resolved, "model", job->entry);
    cJSON_Delete(plan->info);
    plan->info = cJSON_CreateObject();
    if (!terms_describe(job->entry, resolved, plan->info, error))
        return false;
    cJSON *tests = json_set_array(resolved, "tests");
    for (guint i = 0; i < plan->tests->len; i++)
        spell_out(plan->tests->pdata[i], json_append_object(tests));
    json_set(plan->info, "resolved", g_steal_pointer(&resolved));
    return true;
}

static bool open_task(Job *job, Plan *plan, GError **error)
{
    return subcheck_open(job, plan, error) &&
           (!is_reference(job) || describe_exercise(job, plan, error));
}

/* A student's block must not stand in for the teacher's. So the block is read first, and then its
 * formula is tried just as it will be on the answers. */
static bool check_block(Job *job, Verdict *verdict, GError **error)
{
    g_autoptr(cJSON) check = cJSON_Duplicate(job->check, true);
    if (!subcheck_run(job, check, verdict, error))
        return false;
    if (!json_text(verdict->evidence, "formula"))
        return true;
    cJSON_DeleteItemFromObjectCaseSensitive(check, "ltl");
    json_set_text(check, "formula", json_text(verdict->evidence, "formula"));
    verdict_clear(verdict);
    return subcheck_run(job, check, verdict, error);
}

static bool check_test(Job *job, Verdict *verdict, GError **error)
{
    json_each (path, json_get(job->spec, "own"))
        if (cJSON_IsString(path))
            rename_module(job->files, path->valuestring);
    return is_reference(job) && json_text(job->check, "ltl")
               ? check_block(job, verdict, error)
               : subcheck_language(job)->check(job, verdict, error);
}

static bool prepare(Job *job, GError **error)
{
    const Checker *checker = subcheck_language(job);
    return !job->check || !checker->prepare || checker->prepare(job, error);
}

static bool export_test(Job *job, const char *test, GError **error)
{
    const Checker *checker = subcheck_language(job);
    return !checker->export || checker->export(job, test, error);
}

const Checker MODEL_CHECKER = {
    .name = "graded model",
    .accepts = accepts,
    .confined = JOB_OPEN | JOB_CHECK | JOB_EXPORT,
    .prepare = prepare,
    .open = open_task,
    .check = check_test,
    .export = export_test,
};
