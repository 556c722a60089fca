/* Tries a rubric on its own reference answers before anything is marked by it. */
#pragma once

#include "daemon/run_view.h"
#include "grading/rubric.h"
#include "submit/run_settings.h"

/* The ended run, with its results and their evidence. It has a task for each exercise with a task
 * file, which takes the grading checker's `step`, and one called NAME.reference for each model. */
RunView *trial_run(Client *client, const Rubric *rubric, const RunSettings *settings,
                   const char *step, GError **error);

/* {"run", "sound", "exercises"}. An exercise has the keys of docs/marks.md, the lines "flaws" and
 * "notes" and, after the step "review", "mutants", "survivors" and "proposals". */
cJSON *trial_review(const Rubric *rubric, const RunView *view);

/* Refuses the rubric unless its trial passes. Each test of a model that names an ltl block then
 * holds the teacher's formula instead, so that no student's block can stand in for it, and as
 * "violation" the kind that the reference showed. */
bool trial_accept(Client *client, Rubric *rubric, const RunSettings *settings, GError **error);
