/* Things built once for a toolset from our own sources, such as the trace verifier. No user's data
 * goes in, so all users share it, and it may be deleted at any time. */
#pragma once

#include "worker/job.h"

/* Leaves a file called `name` in the job's folder. */
typedef bool ToolCacheBuild(Job *job, const void *data, GError **error);

/* The path of the file `name`, built first if need be. `recipe` is any text that changes when the
 * build does, such as its source. Inside the sandbox nothing can be built: call this from a
 * checker's `prepare` first. */
char *tool_cache_get(Job *job, const char *name, const char *recipe, ToolCacheBuild *build,
                     const void *data, GError **error);

/* For a file that a job can do without. NULL and no error if another worker is building it, or if
 * it is absent and `build` is NULL. */
char *tool_cache_try(Job *job, const char *name, const char *recipe, ToolCacheBuild *build,
                     GError **error);

/* The cache folder of a toolset below `state`. Folders of toolsets long gone are removed. */
char *tool_cache_open(const char *state, const cJSON *toolset);
