#include "grading/class_run.h"

#include "class/roster.h"
#include "daemon/follow.h"
#include "grading/answers.h"

#include <string.h>

#define MOST_STRAYS_NAMED 8

void grade_options_clear(GradeOptions *options)
{
    run_settings_clear(&options->settings);
    output_clear(&options->output);
    g_free(options->roster);
}

/* One of them may be the missing answer under another name. */
static void note_strays(const Work *work, Files *taken, cJSON *notes)
{
    const GPtrArray *paths = work_paths(work);
    g_autoptr(GString) line = g_string_new("files that match no exercise: ");
    guint strays = 0;
    for (guint i = 0; i < paths->len; i++)
        if (!files_get(taken, paths->pdata[i]) && strays++ < MOST_STRAYS_NAMED)
            g_string_append_printf(line, "%s%s", strays > 1 ? ", " : "", (char *)paths->pdata[i]);
    if (strays > MOST_STRAYS_NAMED)
        g_string_append_printf(line, " and %u more", strays - MOST_STRAYS_NAMED);
    if (strays)
        json_append_text(notes, line->str);
}

/* Adds the student's tasks, and returns the student's record. */
static cJSON *submit_student(Submission *submission, const Rubric *rubric, const Student *student,
                             const cJSON *extra)
{
    cJSON *record = cJSON_CreateObject();
    student_describe(student, record);
    json_set_array(record, "notes");
    json_each (field, extra)
        json_set_copy(record, field->string, field);
    cJSON *sources = json_set_object(record, "sources");
    g_autoptr(Files) taken = files_new();
    g_autoptr(GPtrArray) answers = answers_find(rubric, student->work, "answer", taken);
    bool missing = false;
    for (guint i = 0; i < answers->len; i++) {
        Answer *answer = answers->pdata[i];
        g_autofree char *name = g_strconcat(student->id, "/", answer->exercise->name, NULL);
        if (answer->bundle)
            submission_add(submission, name, answer->bundle->spec, answer->bundle->files);
        missing |= json_is(answer->source, "problem", "missing");
        cJSON_AddItemToObject(sources, answer->exercise->name, g_steal_pointer(&answer->source));
    }
    if (missing)
        note_strays(student->work, taken, json_get(record, "notes"));
    return record;
}

static void submit_class(Submission *submission, const Rubric *rubric, const Class *class,
                         GHashTable *extras)
{
    for (guint i = 0; i < rubric->exercises->len; i++)
        rubric_submit_exercise(submission, rubric->exercises->pdata[i], "rubric");
    g_autoptr(cJSON) list = cJSON_CreateObject();
    cJSON *notes = json_set_array(list, "notes"), *students = json_set_array(list, "students");
    for (guint i = 0; i < class->notes->len; i++)
        json_append_text(notes, class->notes->pdata[i]);
    for (guint i = 0; i < class->students->len; i++) {
        const Student *student = class->students->pdata[i];
        g_autoptr(cJSON) record = submit_student(
            submission, rubric, student, extras ? g_hash_table_lookup(extras, student) : NULL);
        g_autofree char *text = json_print(record);
        cJSON_AddItemToArray(students, cJSON_CreateRaw(text));
    }
    char *text = json_print(list);
    g_autoptr(GBytes) content = g_bytes_new_take(text, strlen(text));
    submission_attach(submission, "class", content);
}

RunView *class_run(Client *client, Rubric *rubric, Class *class, GHashTable *extras,
                   const cJSON *course, GradeOptions *options, GError **error)
{
    g_autoptr(Submission) submission = submission_new("grade");
    if (!run_settings_write(&options->settings, submission_head(submission), error) ||
        !output_prepare(&options->output, error) ||
        (options->roster && !roster_apply(options->roster, class, error)) ||
        !trial_accept(client, rubric, &options->settings, error))
        return NULL;
    if (!options->settings.label)
        json_set_text(submission_head(submission), "label", "marks of a class");
    json_each (field, course)
        json_set_copy(submission_head(submission), field->string, field);
    submit_class(submission, rubric, class, extras);
    return follow_submission(submission, client, error);
}
