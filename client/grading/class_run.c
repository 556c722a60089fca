#include "grading/class_run.h"

#include "daemon/follow.h"
#include "grading/class_submission.h"
#include "grading/trial.h"

void grade_options_clear(GradeOptions *options)
{
    run_settings_clear(&options->settings);
    output_clear(&options->output);
    g_free(options->roster);
}

RunView *class_run_files(Client *client, const Rubric *rubric, Class *class, const cJSON *course,
                         GradeOptions *options, GError **error)
{
    g_autoptr(Submission) submission =
        output_prepare(&options->output, error)
            ? class_submission(rubric, class, course, options->roster, &options->settings, error)
            : NULL;
    if (!submission)
        return NULL;
    g_autoptr(RunView) view = follow_submission(submission, client, error);
    g_autoptr(cJSON) trial = view ? trial_accept(view, error) : NULL;
    return trial ? g_steal_pointer(&view) : NULL;
}

RunView *class_run_handins(Client *client, const char *assignment, bool latest,
                           GradeOptions *options, GError **error)
{
    g_autoptr(Class) class = class_of_handins(client, assignment, error);
    if (!class)
        return NULL;
    g_autoptr(cJSON) course = cJSON_CreateObject();
    json_set_text(course, "assignment", assignment);
    json_set_flag(course, "latest", latest);
    return class_run_files(client, NULL, class, course, options, error);
}
