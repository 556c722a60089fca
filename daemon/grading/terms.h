/* What an exercise is worth and how it is marked, from its file in the rubric. */
#pragma once

#include "spind/json.h"

typedef enum {
    EXERCISE_FORMULA,
    EXERCISE_OPEN,
    EXERCISE_MODEL,
    EXERCISE_PROPERTY,
    EXERCISE_MANUAL,
} ExerciseKind;

typedef struct {
    ExerciseKind kind;
    double points, partial, test_points;
    bool own_properties; /* the student's module defines the properties that are checked */
} Terms;

ExerciseKind terms_kind_named(const char *name);

/* Checks the keys of grading and writes the exercise as docs/marks.md lists it, except for its
 * name. Errors start with `file`. */
bool terms_describe(const char *file, const cJSON *task, cJSON *exercise, GError **error);
/* The part of that which changes once a model's tests are spelt out. */
void terms_describe_tests(const cJSON *tests, cJSON *exercise);

/* A hash of what a described exercise asks and what it is worth. Its title and its partial credit
 * play no part, since neither bears on a mark that was set by hand. `tests` are a model's. */
char *terms_identity(const cJSON *exercise, const cJSON *tests);
