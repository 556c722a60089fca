/* Submits a class for marking. */
#pragma once

#include "class/class.h"
#include "grading/output.h"
#include "spind/course/rubric.h"
#include "submit/run_settings.h"

/* What `grade` and `assignment grade` share. */
typedef struct {
    RunSettings settings;
    Output output;
    char *roster;
} GradeOptions;

/* clang-format off */
#define GRADE_OPTIONS(options) \
    {"roster", 0, 0, G_OPTION_ARG_FILENAME, &(options)->roster, \
     "Who should have handed in", "CSV"}, \
    OUTPUT_OPTIONS(&(options)->output), \
    RUN_SETTINGS_OPTIONS(&(options)->settings)
/* clang-format on */

void grade_options_clear(GradeOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GradeOptions, grade_options_clear)

/* Each sends the request `grade`, and returns the ended run if its rubric was accepted. `course`
 * has the request's "path", "course" or "regrade". */
RunView *class_run_files(Client *client, const Rubric *rubric, Class *class, const cJSON *course,
                         GradeOptions *options, GError **error);
RunView *class_run_handins(Client *client, const char *assignment, bool latest,
                           GradeOptions *options, GError **error);
