/* Staff's side of an assignment: its rubric, its dates and its release. */
#include "api/handlers.h"
#include "grading/rubric_files.h"
#include "grading/terms_request.h"
#include "grading/trial.h"
#include "moment.h"

static Message *request_for(const Call *call, const char *type)
{
    return assignment_request(type, json_text(call->named, "name"));
}

/* Sets it to null if there is none. */
static bool copy_due(const Call *call, cJSON *head, GError **error)
{
    const char *typed = json_text(call->args, "due");
    g_autofree char *due = typed ? moment_parse_due(typed, error) : NULL;
    json_set_text(head, "due", due);
    return due || !typed;
}

static Submission *begin_trial(const Call *call, const char *type, const char *label,
                               GError **error)
{
    g_auto(RunSettings) settings = RUN_SETTINGS_INIT;
    call_settings(call, &settings);
    return trial_submission(type, &settings, label, error);
}

/* Without files it keeps its rubric, and only its terms change. */
static Rubric *rubric_to_publish(Call *call, GError **error)
{
    return g_tree_nnodes(call->files)
               ? rubric_open(".", error)
               : rubric_fetch_whole(call->client, json_text(call->named, "name"), error);
}

bool publish_rubric(Call *call, GError **error)
{
    g_autoptr(Submission) submission =
        begin_trial(call, "publish", "rubric of an assignment", error);
    g_autoptr(Rubric) rubric = submission ? rubric_to_publish(call, error) : NULL;
    if (!rubric)
        return false;
    cJSON *head = submission_head(submission);
    json_set_copy(head, "name", json_get(call->named, "name"));
    if (cJSON_IsNumber(json_get(call->args, "late_penalty")))
        json_set_copy(head, "late_penalty", json_get(call->args, "late_penalty"));
    rubric_submit(submission, rubric);
    return copy_due(call, head, error) && call_reply(call, call_submit(call, submission, error));
}

bool review_rubric(Call *call, GError **error)
{
    g_autoptr(Submission) submission = begin_trial(call, "review", "trial of a rubric", error);
    if (!submission)
        return false;
    json_set_copy(submission_head(submission), "assignment", json_get(call->named, "name"));
    return call_reply(call, call_submit(call, submission, error));
}

/* With the name of the assignment that it published, it also tells what students get. */
bool read_trial(Call *call, GError **error)
{
    const char *published = json_text(call->args, "published");
    g_autoptr(RunView) view = call_run(call, "run", error);
    cJSON *trial = view ? trial_fetch(view, error) : NULL;
    if (published && json_flag(trial, "sound"))
        json_set(trial, "publication", trial_publication(published, trial));
    return call_reply(call, trial);
}

bool list_handins(Call *call, GError **error)
{
    Message *request = request_for(call, "handins");
    json_set_flag(request->head, "latest", json_get(call->args, "latest"));
    return call_forward(call, request, error, NULL);
}

static Message *request_terms(const Call *call, const char *type, GError **error)
{
    g_auto(GStrv) students = call_texts(call, "students");
    if (*students)
        return terms_request(type, json_text(call->named, "name"), (const char *const *)students);
    fault(error, FAULT_INPUT, "name at least one student");
    return NULL;
}

bool extend_dates(Call *call, GError **error)
{
    g_autoptr(Message) request = request_terms(call, "extend", error);
    return request && copy_due(call, request->head, error) &&
           call_forward(call, g_steal_pointer(&request), error, NULL);
}

bool form_group(Call *call, GError **error)
{
    return call_forward(call, request_terms(call, "team", error), error, "group");
}

bool release_marks(Call *call, GError **error)
{
    return call_forward(call, request_for(call, "release"), error, "sure");
}

bool hide_marks(Call *call, GError **error)
{
    return call_forward(call, request_for(call, "unrelease"), error, NULL);
}

bool remove_assignment(Call *call, GError **error)
{
    return call_forward(call, request_for(call, "remove"), error, "sure");
}
