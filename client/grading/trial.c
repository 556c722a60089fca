#include "grading/trial.h"

#include "daemon/follow.h"
#include "spind/fault.h"
#include "submit/bundle.h"
#include "terminal.h"

#include <string.h>

static char *reference_name(const Exercise *exercise)
{
    return g_strconcat(exercise->name, ".reference", NULL);
}

static bool submit_reference(Submission *submission, const Rubric *rubric, const Exercise *exercise,
                             GError **error)
{
    g_autoptr(Bundle) bundle = bundle_gather(exercise->entry, rubric_read, rubric->files);
    /* Otherwise every student would be marked on the teacher's own files. */
    for (guint i = 0; i < exercise->answers->len; i++)
        if (!files_get(bundle->files, exercise->answers->pdata[i]))
            return fault(error, FAULT_INPUT,
                         "the rubric is refused: %s: the reference answer %s is not in the rubric, "
                         "or the model does not use it",
                         exercise->entry, (char *)exercise->answers->pdata[i]);
    g_autofree char *name = reference_name(exercise);
    json_set_flag(bundle->spec, "graded", true);
    submission_add(submission, name, bundle->spec, bundle->files);
    return true;
}

RunView *trial_run(Client *client, const Rubric *rubric, const RunSettings *settings,
                   const char *step, GError **error)
{
    g_autoptr(Submission) submission = submission_new("submit");
    if (!run_settings_write(settings, submission_head(submission), error))
        return NULL;
    json_set_text(submission_head(submission), "label", "trial of a rubric");
    for (guint i = 0; i < rubric->exercises->len; i++) {
        const Exercise *exercise = rubric->exercises->pdata[i];
        if (exercise->task)
            rubric_submit_exercise(submission, exercise, step);
        if (exercise->model && !submit_reference(submission, rubric, exercise, error))
            return NULL;
    }
    g_autoptr(RunView) view = follow_submission(submission, client, error);
    bool loaded = view && run_view_load(view, error) && run_view_load_evidence(view, NULL, error);
    return loaded ? g_steal_pointer(&view) : NULL;
}

static void review_result(const cJSON *result, cJSON *exercise)
{
    const cJSON *evidence = json_get(result, "evidence");
    const char *test = json_text(result, "test"), *detail = json_text(result, "detail");
    if (!json_is(result, "status", "PASS")) {
        g_autofree char *flaw =
            !test ? g_strdup(detail)
                  : g_strdup_printf("the reference %s its own test %s: %s",
                                    json_is(result, "status", "FAIL") ? "fails" : "cannot run",
                                    test, detail);
        json_append_text(json_get(exercise, "flaws"), flaw);
    } else if (json_flag(evidence, "suspect")) {
        json_each (line, json_get(evidence, "notes")) {
            /* For students, fix_formulas replaces an ltl block. */
            if (json_text(evidence, "formula") && strstr(line->valuestring, "model's own claim"))
                continue;
            g_autofree char *note = g_strdup_printf("%s: %s", test, cJSON_GetStringValue(line));
            json_append_text(json_get(exercise, "notes"), note);
        }
    }
}

cJSON *trial_review(const Rubric *rubric, const RunView *view)
{
    cJSON *review = cJSON_CreateObject(), *list = json_set_array(review, "exercises");
    bool sound = true;
    for (guint i = 0; i < rubric->exercises->len; i++) {
        const Exercise *source = rubric->exercises->pdata[i];
        g_autofree char *reference = reference_name(source);
        cJSON *exercise = json_append_object(list);
        json_set_text(exercise, "task", source->name);
        json_each (task, view->tasks)
            if (json_is(task, "name", source->name))
                json_each (field, json_get(task, "info"))
                    json_set_copy(exercise, field->string, field);
        const cJSON *flaws = json_set_array(exercise, "flaws");
        json_set_array(exercise, "notes");
        json_each (result, view->results)
            if (json_is(result, "task", source->name) || json_is(result, "task", reference))
                review_result(result, exercise);
        sound &= !json_first(flaws);
    }
    json_set_number(review, "run", view->id);
    json_set_flag(review, "sound", sound);
    return review;
}

static bool has_passed(const Rubric *rubric, const RunView *view, GError **error)
{
    g_autoptr(cJSON) review = trial_review(rubric, view);
    json_each (exercise, json_get(review, "exercises"))
        json_each (flaw, json_get(exercise, "flaws"))
            terminal_complain("%s: %s", json_text(exercise, "task"), flaw->valuestring);
    return json_flag(review, "sound") || fault(error, FAULT_INPUT, "the rubric is refused");
}

/* The test that a bare model got by this name, as a task file would list it. */
static cJSON *list_test(cJSON *tests, const Exercise *exercise, const char *name)
{
    static const char *const CHECKS[] = {"safety", "acceptance", "progress", NULL};
    cJSON *test = json_append_object(tests);
    json_set_text(test, "name", name);
    json_set_flag(test, "expected", true);
    g_autofree char *config = g_strconcat(exercise->name, ".cfg", NULL);
    if (path_has_extension(exercise->model, ".tla"))
        json_set_text(test, "config", config);
    else
        json_set_text(test, g_strv_contains(CHECKS, name) ? "check" : "ltl", name);
    return test;
}

static void fix_formulas(Exercise *exercise, const Rubric *rubric, const RunView *view)
{
    g_autofree char *name = reference_name(exercise);
    cJSON *task = exercise->task ? cJSON_Duplicate(exercise->task, true) : cJSON_CreateObject();
    if (!exercise->task) {
        json_set_text(task, "model", exercise->model);
        json_set_array(task, "tests");
    }
    cJSON *tests = json_get(task, "tests"), *next = json_first(tests);
    json_each (result, view->results) {
        if (!json_is(result, "task", name))
            continue;
        cJSON *test = next ? next : list_test(tests, exercise, json_text(result, "test"));
        next = test->next;
        const char *formula = json_text(json_get(result, "evidence"), "formula");
        if (json_get(test, "ltl") && formula) {
            cJSON_DeleteItemFromObjectCaseSensitive(test, "ltl");
            json_set_text(test, "formula", formula);
        }
        json_set_text(test, "violation", json_text(result, "kind"));
        const char *config = json_text(test, "config");
        if (!exercise->task && config)
            files_put(exercise->given, config, files_get(rubric->files, config));
    }
    rubric_set_task(exercise, task);
}

bool trial_accept(Client *client, Rubric *rubric, const RunSettings *settings, GError **error)
{
    g_autoptr(RunView) view = trial_run(client, rubric, settings, "rubric", error);
    if (!view || !has_passed(rubric, view, error))
        return false;
    for (guint i = 0; i < rubric->exercises->len; i++) {
        Exercise *exercise = rubric->exercises->pdata[i];
        if (exercise->model)
            fix_formulas(exercise, rubric, view);
    }
    return true;
}
