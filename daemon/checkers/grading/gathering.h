/* The steps of a grading that sort files. They answer with paths, from which the store makes the
 * next tasks without opening a file. */
#pragma once

#include "checkers/checker.h"

/* The job's files are a rubric, whose "exercises" the spec names. The info gets "layouts": for each
 * exercise, whose files are whose. */
bool gathering_read_rubric(Job *job, Plan *plan, GError **error);

/* The same rubric lies under rubric/, and a hand-in under work/. The info gets "answers": each as
 * answer_describe gives it, with its task's "spec" and the job's path for each of its "files". */
bool gathering_match(Job *job, Plan *plan, GError **error);
