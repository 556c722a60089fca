/* The one GError domain. A fault's name is the `kind` of an ERROR result or of a refused request.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define FAULT fault_quark()

typedef enum {
    FAULT_INPUT,
    FAULT_SYNTAX,
    FAULT_RUNTIME,
    FAULT_LIMIT,
    FAULT_EMBEDDED_C,
    FAULT_CANCELLED,
    FAULT_INTERNAL,
    FAULT_DENIED,      /* requests only */
    FAULT_UNAVAILABLE, /* requests only: worth trying again */
} Fault;

GQuark fault_quark(void);

/* Sets *error and returns false, so that `return fault(...)` ends a failing function. */
bool fault(GError **error, Fault code, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Errors of other domains are ours, so they are called "internal". */
const char *fault_name(const GError *error);
Fault fault_from_name(const char *name);
