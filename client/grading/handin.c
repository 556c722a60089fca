#include "grading/handin.h"

#include "class/work_fill.h"
#include "grading/handin_files.h"
#include "grading/rubric_files.h"
#include "spind/course/own_json.h"
#include "spind/fault.h"

/* Where the public tests run, they tell of a broken file, and a file needs no tests of its own. */
static bool wants_own_run(const Answer *answer, const Bundle *own)
{
    GBytes *content = files_get(own->files, json_text(own->spec, "entry"));
    g_autoptr(cJSON) task =
        content ? own_json_parse(content, "", answer->exercise->model, NULL) : NULL;
    return json_flag(answer->exercise->task, "open") || json_first(json_get(task, "tests"));
}

/* A property is read even without tests, unless it takes a model that students do not get. */
static bool has_public_checks(const Exercise *exercise)
{
    if (!exercise->model)
        return !exercise->manual && !json_flag(exercise->task, "open");
    return json_first(json_get(exercise->task, "tests")) ||
           (json_get(exercise->task, "property") &&
            g_ptr_array_find_with_equal_func(exercise->answers, exercise->model, g_str_equal,
                                             NULL));
}

static void submit_checks(Submission *submission, const Answer *answer, Work *work)
{
    const Exercise *exercise = answer->exercise;
    g_autoptr(Bundle) own =
        answer->task_file ? bundle_gather(answer->task_file, work_read, work) : NULL;
    if (own && wants_own_run(answer, own))
        submission_add(submission, exercise->name, own->spec, own->files);
    g_autofree char *name = g_strconcat(exercise->name, " (public)", NULL);
    if (answer->bundle && has_public_checks(exercise))
        submission_add(submission, name, answer->bundle->spec, answer->bundle->files);
}

static void describe_answer(const Answer *answer, const HandinFiles *handin, cJSON *contents)
{
    const char *name = answer->exercise->name;
    const cJSON *unread = json_get(handin->problems, name);
    if (unread || !answer->bundle) {
        cJSON *problem = unread ? cJSON_Duplicate(unread, true) : answer_describe(answer);
        json_set_text(problem, "task", name);
        cJSON_AddItemToArray(json_get(contents, "problems"), problem);
    }
    if (!answer->bundle || !answer->file)
        return;
    cJSON *counted = json_append_object(json_get(contents, "answers"));
    json_set_text(counted, "task", name);
    json_set_text(counted, "file", answer->file);
    json_set_flag(counted, "earlier", !files_get(handin->fresh, answer->file));
}

static bool submit_files(Submission *submission, const Rubric *rubric, const HandinFiles *handin,
                         cJSON *contents, GError **error)
{
    g_autoptr(Work) work = work_of_files(handin->files);
    g_autoptr(Files) taken = files_new();
    g_autoptr(GPtrArray) answers = answers_find(rubric, work, "public", taken);
    json_set_array(contents, "answers");
    const cJSON *problems = json_set_array(contents, "problems");
    for (guint i = 0; i < answers->len; i++) {
        submit_checks(submission, answers->pdata[i], work);
        describe_answer(answers->pdata[i], handin, contents);
    }
    cJSON *others = json_set_array(contents, "other_files");
    files_each (file, handin->files)
        if (!files_get(taken, file_path(file)))
            json_append_text(others, file_path(file));
    json_set_copy(contents, "left_out", handin->left_out);
    return (g_tree_nnodes(taken) && g_tree_nnodes(handin->fresh)) ||
           fault(error, FAULT_INPUT, "nothing was handed in, since no file answers an exercise: %s",
                 json_text_or_empty(json_first(problems), "detail"));
}

static Files *fetch_earlier(Client *client, const char *name, Submission *submission,
                            GError **error)
{
    g_autoptr(Message) request = assignment_request("last-handin", name);
    g_autoptr(Message) reply = client_call(client, request, error);
    if (!reply)
        return NULL;
    json_set_copy(submission_head(submission), "base", json_get(reply->head, "base"));
    return message_files(reply, json_get(reply->head, "files"), error);
}

Submission *handin_prepare(Client *client, const char *name, const char *const *paths,
                           const HandinOptions *options, cJSON *contents, GError **error)
{
    Intake intake = {options->code_page, .keeps_documents = true};
    g_autoptr(Rubric) rubric =
        intake_check(&intake, error) ? rubric_fetch_public(client, name, error) : NULL;
    g_autoptr(Work) work = rubric ? work_open(paths, &intake, error) : NULL;
    g_autoptr(Submission) submission = submission_new(options->dry_run ? "submit" : "handin");
    g_autoptr(Files) earlier = !work             ? NULL
                               : options->afresh ? files_new()
                                                 : fetch_earlier(client, name, submission, error);
    if (!earlier)
        return NULL;
    g_auto(HandinFiles) handin = handin_files_merge(rubric, work, earlier);
    g_autofree char *label =
        g_strconcat(options->dry_run ? "trial " : "", "hand-in for ", name, NULL);
    json_set_text(submission_head(submission), "name", name);
    json_set_text(submission_head(submission), "label", label);
    g_autoptr(Files) none = files_new();
    rubric_submit_files(submission, "(hand-in)", options->dry_run ? none : handin.files);
    return submit_files(submission, rubric, &handin, contents, error) ? g_steal_pointer(&submission)
                                                                      : NULL;
}
