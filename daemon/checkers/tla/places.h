/* TLC names places in the translated copies. These functions find them in the user's files. */
#pragma once

#include "checkers/tla/output.h"
#include "checkers/tla/spec.h"

typedef struct {
    const TlaSpec *spec;
    const TlcOutput *output;
} TlcRun;

typedef struct {
    const char *path;      /* NULL: nowhere in the user's files */
    unsigned line, column; /* the column may be 0 */
} TlaPlace;

TlaPlace tla_place_of(const TlcRun *run, const char *module, unsigned line, unsigned column);
/* The first place that TLC's text names in the user's files. */
TlaPlace tla_place_first(const TlcRun *run, const char *text);
/* The innermost expression of the user's that TLC was evaluating when it stopped. */
TlaPlace tla_place_evaluating(const TlcRun *run);
TlaPlace tla_place_defining(const TlcRun *run, const char *name);

/* TLC's text on one line, with each place written as FILE:LINE. */
char *tla_places_rewrite(const TlcRun *run, const char *text);
/* Joins lines that TLC broke and indented. */
char *tla_join_lines(const char *text);
