/* The files of a model as the preprocessor gets them. Each is called `file.N` and includes the
 * others by such names, so no name that a user chose reaches a tool, and no #include can reach a
 * file that was not submitted. */
#pragma once

#include "worker/job.h"

#define SOURCE_PREFIX "file."
/* The value in `defines` for false: 0 to both #if and Promela, and undefined to #ifdef. */
#define SOURCE_SWITCHED_OFF "false"

typedef struct {
    char *path;      /* in the submitted folder; the model itself comes first */
    char *text;      /* NULL if it cannot be had */
    GError *problem; /* why not; an error only if the preprocessor reaches its #include */
} Source;

/* Of Source. The model's own #define and #undef of each key of `defines` are put out of action. */
GPtrArray *sources_gather(const Job *job, const char *model, const cJSON *defines, GError **error);
/* Whether `name` stands in the text, outside comments and strings. */
bool source_mentions(const char *text, const char *name);
