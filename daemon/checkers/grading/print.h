/* A fingerprint is what stays of a model when it is renamed, reformatted and reordered: hashes of
 * its parts, each with its line, for grading/similar.h. This is what the languages share. */
#pragma once

#include "checkers/checker.h"

#define PRINT_MOST_FEATURES 5000

/* The lines of the templates that the job's spec names, without white space. */
cJSON *print_template_lines(const Job *job);

typedef struct {
    const Job *job;
    GHashTable *template_lines; /* from the task file */
    cJSON *features;            /* [hash, line, ...] */
    int count;
} Print;

Print print_begin(const Job *job);
/* Leaves out what stands on a line of a template. `text` is where that line starts. The line counts
 * as 0 unless it is one of the student's first file. */
void print_add(Print *print, guint32 hash, const char *path, unsigned line, const char *text);
/* Returns the features. */
cJSON *print_end(Print *print);

guint32 print_mix(guint32 hash, guint32 value);
