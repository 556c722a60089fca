/* What all JSON task files share: the list of tests, their names, and the guard against typing
 * errors in keys. Errors read "FILE: JSON PATH: cause". */
#pragma once

#include "checkers/checker.h"
#include "spind/formats.h"

#define TASK_MAX_TESTS 100000
#define TASK_LONGEST_NAME 255 /* bytes in a folder's name */

/* Sets FAULT_INPUT and returns false. `where` is a JSON path, or "" for the whole file. */
bool task_refuse(const char *file, const char *where, GError **error, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* Adds a Test for each entry of "tests", with its source, and copies "title" to the plan's info.
 * The two NULL-terminated lists hold the checker's own keys that affect verdicts. The keys of
 * grading and those common to all tests are guarded too, and their types checked. A key that
 * means something only elsewhere is refused, unless the lists are empty. */
bool task_read_tests(const char *file, const cJSON *task, const char *const *task_keys,
                     const char *const *test_keys, Plan *plan, GError **error);

/* The path of the task's model: what "model" names, or the entry itself if that is not JSON. It is
 * among the job's files. */
char *task_model_path(const Job *job, GError **error);
/* The plain path of a submitted file that the task names at `where`. */
char *task_named_file(const Job *job, const char *where, const char *name, GError **error);
/* For a checker's `accepts`: the entry, or the model that it names, is in this language. */
bool task_model_is(const Job *job, Language language);
