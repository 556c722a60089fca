/* Brings a rubric's files from a folder or from the daemon, and sends them. */
#pragma once

#include "daemon/submission.h"
#include "spind/course/rubric.h"

Rubric *rubric_open(const char *path, GError **error);
/* What students get of an assignment's rubric. */
Rubric *rubric_fetch_public(Client *client, const char *assignment, GError **error);
Rubric *rubric_fetch_whole(Client *client, const char *assignment, GError **error);

/* Adds the task that has a worker read the rubric. It must be the submission's first. */
void rubric_submit(Submission *submission, const Rubric *rubric);
/* Adds a task that only stores the files. */
void rubric_submit_files(Submission *submission, const char *name, Files *files);

/* A request of this type about an assignment. */
Message *assignment_request(const char *type, const char *name);
