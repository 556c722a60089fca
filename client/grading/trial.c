#include "grading/trial.h"

#include "spind/fault.h"

Submission *trial_submission(const char *type, const RunSettings *settings, const char *label,
                             GError **error)
{
    g_autoptr(Submission) submission = submission_new(type);
    if (!run_settings_write(settings, submission_head(submission), error))
        return NULL;
    if (!settings->label)
        json_set_text(submission_head(submission), "label", label);
    return g_steal_pointer(&submission);
}

cJSON *trial_fetch(const RunView *view, GError **error)
{
    g_autoptr(Message) request = run_view_request(view, "trial");
    g_autoptr(Message) reply = client_call(view->client, request, error);
    const char *refusal = reply ? json_text(json_get(reply->head, "trial"), "refusal") : NULL;
    if (refusal)
        fault(error, FAULT_INPUT, "the rubric is refused: %s", refusal);
    return reply && !refusal ? cJSON_DetachItemFromObjectCaseSensitive(reply->head, "trial") : NULL;
}

cJSON *trial_accept(const RunView *view, GError **error)
{
    g_autoptr(cJSON) trial = trial_fetch(view, error);
    if (!trial || json_flag(trial, "sound"))
        return g_steal_pointer(&trial);
    json_each (exercise, json_get(trial, "exercises"))
        json_each (flaw, json_get(exercise, "flaws"))
            client_notice(view->client, "%s: %s", json_text(exercise, "task"), flaw->valuestring);
    fault(error, FAULT_INPUT, "the rubric is refused");
    return NULL;
}

cJSON *trial_publication(const char *name, cJSON *trial)
{
    cJSON *outcome = cJSON_CreateObject();
    json_set_text(outcome, "assignment", name);
    json_set_number(outcome, "exercises", cJSON_GetArraySize(json_get(trial, "exercises")));
    cJSON *notes = json_set_array(outcome, "notes"), *list = json_set_array(outcome, "public");
    json_each (exercise, json_get(trial, "exercises")) {
        cJSON *public = cJSON_DetachItemFromObjectCaseSensitive(exercise, "public");
        cJSON_AddItemToArray(list, public);
        json_set(public, "shown", cJSON_DetachItemFromObjectCaseSensitive(public, "task"));
        json_set_copy(public, "task", json_get(exercise, "task"));
        g_autofree char *note = g_strdup_printf(
            "%s: none of its tests runs at hand-in, since they need a file of yours that also "
            "holds a reference answer, or serves hidden tests and lacks \"show_model\": true",
            json_text(exercise, "task"));
        if (json_flag(public, "withheld"))
            json_append_text(notes, note);
    }
    return outcome;
}
