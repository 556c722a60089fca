/* The files of a graded model that the student writes, as the job's spec lists them. */
#pragma once

#include "worker/job.h"

static inline bool own_files_have(const Job *job, const char *path)
{
    json_each (own, json_get(job->spec, "own"))
        if (path && g_strcmp0(own->valuestring, path) == 0)
            return true;
    return false;
}

/* NULL if there is none. */
static inline const char *own_files_first(const Job *job)
{
    return cJSON_GetStringValue(json_first(json_get(job->spec, "own")));
}
