/* The request that marks a class. */
#pragma once

#include "class/class.h"
#include "daemon/submission.h"
#include "spind/course/rubric.h"
#include "submit/run_settings.h"

/* Those who have handed in for the assignment. The daemon has their files. */
Class *class_of_handins(Client *client, const char *assignment, GError **error);

/* `course` has the request's "path", "course" or "regrade"; or, with no rubric, its "assignment"
 * and "latest". `roster` is a path or NULL. The students' work is used up. */
Submission *class_submission(const Rubric *rubric, Class *class, const cJSON *course,
                             const char *roster, const RunSettings *settings, GError **error);
