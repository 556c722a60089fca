/* A test's "defines" and the run's -D. A list of values makes one test for each combination. */
#pragma once

#include "checkers/checker.h"

/* The text of one value in the checker's language. Otherwise NULL, with the cause in *error. */
typedef char *DefineReader(const char *name, const cJSON *value, GError **error);

typedef struct {
    char *suffix;   /* "[N=2,M=3]", with the names that have lists; or "" */
    cJSON *defines; /* name -> text */
} Variant;

/* Of Variant, at least one; the first name changes most slowly. `own` is a test's "defines" at the
 * JSON path `where`, or NULL. */
GPtrArray *sweep_variants(const Job *job, const char *where, const cJSON *own, DefineReader *read,
                          GError **error);
/* Gives the check the variant's "defines". */
void sweep_apply(const Variant *variant, cJSON *check);

/* Replaces each test of the plan, which has a check, by its variants. */
bool sweep_tests(const Job *job, Plan *plan, DefineReader *read, GError **error);
