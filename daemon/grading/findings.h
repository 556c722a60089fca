/* What the workers found about one answer. The texts belong to the JSON that it was read from. */
#pragma once

#include "spind/json.h"

typedef enum {
    TEST_PASSED,
    TEST_FAILED,
    TEST_REFUSED, /* it could not be started on this answer */
    TEST_CRASHED, /* a run-time error */
    TEST_UNDECIDED,
} TestStatus;

typedef struct {
    const char *name; /* NULL for an error about the whole file */
    TestStatus status;
    const char *kind, *detail;
    bool blames_answer; /* its error lies in the student's own text */

    bool required;
    bool profiled; /* it is measured against the reference, by the reference's definitions */
    double points;
    const char *violation; /* the kind that the reference shows, or NULL */
    GPtrArray *suspicions; /* of strings: those that the reference does not raise too */
} TestResult;

typedef struct {
    int right, all;
    double share; /* by their points */
} TraceCount;

typedef struct {
    int count, expected_true, agreeing, wrong, broken;
    int mutants, exposed; /* mutants is -1 where tests earn no points */
    bool any_failing;
} OwnTests;

/* How a student's property does on the teacher's models. */
typedef struct {
    const char *doubt; /* why it could not be tried, or NULL */
    bool holds;        /* on the reference */
    bool lenient;      /* it accepts a behaviour that the teacher's rejects */
    int caught, broken;
} Behaviour;

typedef struct {
    GArray *tests; /* of TestResult */

    const char *ambiguity; /* of its predicates, or NULL */
    const char *relation;
    TraceCount accepted, rejected;
    Behaviour behaviour;
    bool constant;
    OwnTests own;
    GPtrArray *notes; /* of strings */
} Findings;

/* `info` is that of the answer's task. Each of `results` has a result's keys, "own" if its place is
 * in a file of the student's, and "suspicions". `resolved` is the exercise's task file. */
Findings findings_read(const cJSON *info, const cJSON *results, const cJSON *resolved);
void findings_clear(Findings *findings);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Findings, findings_clear)
