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
    FAULT_MISSING,     /* requests only: an input that names nothing which the caller may see */
} Fault;

GQuark fault_quark(void);

/* Sets *error and returns false, so that `return fault(...)` ends a failing function. */
bool fault(GError **error, Fault code, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* The same for a flaw in a user's file. The message starts with the place, which the error also
 * keeps. A line or column of 0 is not known. */
bool fault_at(GError **error, Fault code, const char *file, unsigned line, unsigned column,
              const char *format, ...) G_GNUC_PRINTF(6, 7);
#define fault_in(error, code, file, ...) fault_at(error, code, file, 0, 0, __VA_ARGS__)
/* Makes *error a flaw of what stands under `key` in `file`, which is JSON. */
void fault_nest(GError **error, const char *file, const char *key);
/* Notes at which character of a text, such as a formula, the flaw lies. */
void fault_point(GError **error, unsigned character);

typedef struct {
    char *file;
    unsigned line, column;
    char *cause;        /* the message without those */
    char *key;          /* such as "tests[2].loop"; or NULL */
    unsigned character; /* from 1, in the text under that key; or 0 */
} FaultPlace;

/* NULL for an error that has none. */
const FaultPlace *fault_place(const GError *error);

/* Errors of other domains are ours, so they are called "internal". */
Fault fault_code(const GError *error);
const char *fault_name(const GError *error);
Fault fault_from_name(const char *name);
