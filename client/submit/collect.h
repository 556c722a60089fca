/* Turns the PATHs of a command line into named tasks. */
#pragma once

#include "submit/bundle.h"

typedef struct {
    char *name;
    Bundle *bundle;
    char *origin; /* the folder as the user wrote it */
} Task;

/* Of Task, in order. It may be empty; a PATH that does not exist is an error. */
GPtrArray *collect_tasks(const char *const *paths, bool recursive, GError **error);

/* Appends the tasks among `paths` (of strings), which lie below `root`. */
void collect_from_listing(const GPtrArray *paths, FileReader *read, void *root, GPtrArray *tasks);
GPtrArray *task_list_new(void);
