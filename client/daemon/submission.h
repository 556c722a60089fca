/* Packs tasks into as many messages as they need, and sends them as one request. */
#pragma once

#include "daemon/client.h"

typedef struct Submission Submission;

/* `type` is the request that takes the tasks, such as "submit". */
Submission *submission_new(const char *type);
void submission_free(Submission *submission);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Submission, submission_free)

/* The request's own fields. It has a "token" already, so that sending it twice stores it once. */
cJSON *submission_head(Submission *submission);
/* Content that several tasks share as the same GBytes is packed once. */
void submission_add(Submission *submission, const char *name, const cJSON *spec, Files *files);
/* After the last task: makes the request's field `key` a blob of this content. */
void submission_attach(Submission *submission, const char *key, GBytes *content);
Message *submission_send(Submission *submission, Client *client, GError **error);
