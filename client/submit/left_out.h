/* The files that look like models but that a run does not check, each with the reason. */
#pragma once

#include "spind/bundle.h"

typedef struct {
    char *file; /* with the PATH in front, as the user wrote it */
    char *reason;
    bool is_part; /* it travels with a task, but may be a model in its own right */
} LeftOut;

GPtrArray *left_out_list_new(void);
void left_out_add(GPtrArray *list, const char *origin, const char *path, const char *reason,
                  bool is_part);
/* [{"file", "reason"}]; past a limit, the last entry counts the rest. */
cJSON *left_out_json(const GPtrArray *list);

/* Why a file of no known format, below the real folder `root`, may be a model; or NULL. */
const char *left_out_suspect(char *root, const char *path);
/* Whether the text starts a Promela process. */
bool left_out_starts_process(GBytes *content);
