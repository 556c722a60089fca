/* What is built once for each tla2tools.jar, into the tool cache: a copy of the jar that has our
 * launcher in it and TLC's known faults mended (assets/Packer.java), and an archive of its classes,
 * already parsed. The compiler is the one that every OpenJDK runtime contains, so building spind
 * needs no Java. */
#pragma once

#include "worker/job.h"

typedef struct {
    char *jar;
    char *archive; /* NULL while there is none yet */
    char *facts;   /* lines: "built DATE", "mended FAULT", "module FILE", "unreadable LIBRARY" */
} TlaKit;

/* Builds it if need be, which only a checker's `prepare` can. Fails, naming the cure, without Java
 * or a working jar. */
bool tla_kit_get(Job *job, TlaKit *kit, GError **error);
void tla_kit_clear(TlaKit *kit);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlaKit, tla_kit_clear)

/* The rest of the first line of this kind, or NULL. */
char *tla_kit_fact(const TlaKit *kit, const char *kind);
bool tla_kit_says(const TlaKit *kit, const char *kind, const char *what);
/* False too if the jar does not tell its age. `date` is YYYY-MM-DD. */
bool tla_kit_built_since(const TlaKit *kit, const char *date);
