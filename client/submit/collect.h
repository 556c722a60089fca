/* Turns the PATHs of a command line into named tasks. */
#pragma once

#include "spind/bundle.h"

typedef struct {
    char *name;
    Bundle *bundle;
    char *origin; /* the folder as the user wrote it */
} Task;

Task *task_new(const char *entry, FileReader *read, void *root);
const char *task_entry(const Task *task);
/* Makes a .cfg file beside a TLA+ spec one of its tests. */
void task_add_config(Task *task, const char *name);
GPtrArray *task_list_new(void);

/* Of Task, in order. It may be empty; a PATH that does not exist is an error. Adds to `left_out`
 * (see left_out.h) what looks like a model but is not checked. */
GPtrArray *collect_run(const char *const *paths, bool recursive, GPtrArray *left_out,
                       GError **error);

/* These two choose as for a rubric: each JSON file, and each model that no other file needs. A .cfg
 * makes no task. `paths` (of strings) lie below `root`. */
GPtrArray *collect_tasks(const char *const *paths, bool recursive, GError **error);
void collect_from_listing(const GPtrArray *paths, FileReader *read, void *root, GPtrArray *tasks);
