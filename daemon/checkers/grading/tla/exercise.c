#include "checkers/grading/tla/exercise.h"

#include "checkers/grading/print.h"
#include "checkers/grading/tla/fingerprint.h"
#include "checkers/grading/tla/property.h"
#include "checkers/grading/tla/tests.h"
#include "spind/course/names.h"
#include "spind/formats.h"
#include "spind/tla_text.h"

#include <string.h>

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

static void rename_own_modules(Job *job)
{
    json_each (path, json_get(job->spec, "own"))
        if (cJSON_IsString(path))
            rename_module(job->files, path->valuestring);
}

bool tla_exercise_try(Job *job, Plan *plan, cJSON *resolved, GError **error)
{
    tla_tests_prepare(job, plan, true);
    json_set(resolved, "template_lines", print_template_lines(job));
    return !json_get(job->task, "property") || tla_property_try(job, plan, resolved, error);
}

bool tla_exercise_examine(Job *job, Plan *plan, GError **error)
{
    tla_tests_prepare(job, plan, false);
    rename_own_modules(job);
    if (json_get(job->task, "template_lines"))
        json_set(plan->info, "fingerprint", tla_fingerprint(job));
    return !json_get(job->task, "property") || tla_property_examine(job, plan, error);
}

bool tla_exercise_check(Job *job, Verdict *verdict, GError **error)
{
    rename_own_modules(job);
    return tla_tests_check(job, verdict, error);
}
