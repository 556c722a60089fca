/* Runs the C preprocessor once over a model, a test's `defines` and its inline formula. */
#pragma once

#include "checkers/promela/reading/sources.h"

/* The output ends with the marks of this file, which holds `; FORMULA ;`. */
#define PREPROCESS_FORMULA_FILE "formula"
/* In a graded formula this stands before each operator, which no macro may replace. */
#define PREPROCESS_SHIELD "spind_operator_"

typedef struct {
    const char *path;
    const cJSON *defines; /* name -> text; may be NULL */
    const char *formula;  /* may be NULL */
    bool graded;
} ModelRequest;

/* The text, with line marks and with each #define and #undef where it stood. */
GBytes *preprocess(Job *job, const ModelRequest *request, const GPtrArray *sources, GError **error);
/* The formula with PREPROCESS_SHIELD before its operators and constants. */
char *preprocess_shield(const char *formula);
