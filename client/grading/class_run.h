/* Submits a class for marking. */
#pragma once

#include "class/class.h"
#include "grading/output.h"
#include "grading/trial.h"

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

/* Tries the rubric, marks the class and returns the ended run. `course` is the request's "course"
 * or "regrade". `extras` (may be NULL) maps a Student to more keys for its record. */
RunView *class_run(Client *client, Rubric *rubric, Class *class, GHashTable *extras,
                   const cJSON *course, GradeOptions *options, GError **error);
