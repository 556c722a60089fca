#include "grading/class_submission.h"

#include "class/roster.h"
#include "grading/rubric_files.h"
#include "grading/trial.h"
#include "spind/course/answers.h"

#include <string.h>

static void submit_answers(Submission *submission, const Rubric *rubric, const Student *student,
                           cJSON *record)
{
    cJSON *sources = json_set_object(record, "sources");
    g_autoptr(Files) taken = files_new();
    g_autoptr(GPtrArray) answers = answers_find(rubric, student->work, "answer", taken);
    for (guint i = 0; i < answers->len; i++) {
        const Answer *answer = answers->pdata[i];
        g_autofree char *name = g_strconcat(student->id, "/", answer->exercise->name, NULL);
        if (answer->bundle)
            submission_add(submission, name, answer->bundle->spec, answer->bundle->files);
        cJSON_AddItemToObject(sources, answer->exercise->name, answer_describe(answer));
    }
    g_autofree char *strays = answers_note_strays(answers, student->work, taken);
    if (strays)
        json_append_text(json_get(record, "notes"), strays);
}

/* Without a rubric, the daemon has the students' files. */
static void submit_class(Submission *submission, const Rubric *rubric, Class *class)
{
    g_autoptr(cJSON) list = cJSON_CreateObject();
    cJSON *notes = json_set_array(list, "notes"), *students = json_set_array(list, "students");
    for (guint i = 0; i < class->notes->len; i++)
        json_append_text(notes, class->notes->pdata[i]);
    for (guint i = 0; i < class->students->len; i++) {
        g_autoptr(cJSON) record = cJSON_CreateObject();
        student_describe(class->students->pdata[i], record);
        json_set_array(record, "notes");
        if (rubric)
            submit_answers(submission, rubric, class->students->pdata[i], record);
        student_drop_work(class->students->pdata[i]);
        g_autofree char *text = json_print(record);
        cJSON_AddItemToArray(students, cJSON_CreateRaw(text));
    }
    char *text = json_print(list);
    g_autoptr(GBytes) content = g_bytes_new_take(text, strlen(text));
    submission_attach(submission, "class", content);
}

Submission *class_submission(const Rubric *rubric, Class *class, const cJSON *course,
                             const char *roster, const RunSettings *settings, GError **error)
{
    g_autoptr(Submission) submission =
        trial_submission("grade", settings, "marks of a class", error);
    if (!submission || (roster && !roster_apply(roster, class, error)))
        return NULL;
    json_each (field, course)
        json_set_copy(submission_head(submission), field->string, field);
    if (rubric)
        rubric_submit(submission, rubric);
    submit_class(submission, rubric, class);
    return g_steal_pointer(&submission);
}

Class *class_of_handins(Client *client, const char *assignment, GError **error)
{
    g_autoptr(Message) request = assignment_request("handins", assignment);
    g_autoptr(Message) reply = client_call(client, request, error);
    if (!reply)
        return NULL;
    Class *class = class_new();
    json_each (row, json_get(reply->head, "rows"))
        class_add(class, json_text(row, "student"))->uid = json_int(row, "uid", -1);
    class_sort(class);
    return class;
}
