/* The API under /api/, which docs/web-api.md describes. Who may do what is the daemon's to decide.
 */
#pragma once

#include "api/call.h"

#define UPLOAD_MOST_FILES 10000
#define FILES_EXAMPLE "{\"a.pml\": \"init { skip }\"}"

typedef enum { GET, POST } Method;

/* The limits of a call that brings files. */
typedef struct {
    int most_mb, memory_mb, cpu_seconds;
    bool for_staff;
} Upload;

extern const Upload WORK_UPLOAD, STAFF_UPLOAD;

typedef struct {
    Method method;
    const char *path; /* a part such as ":run" stands for any, and names it */
    Handler *handle;
    /* Its other arguments, with a space between: NAME for a text, or NAME:TYPE (see arguments.c).
     */
    const char *takes;
    const Upload *upload; /* NULL if it takes no files */
} Route;

/* Ends with a row of zeros. */
extern const Route ROUTES[];

/* `path` is still escaped. Fills `named`, unless that is NULL. */
const Route *routes_find(Method method, const char *path, cJSON *named);
