/* The one interface behind which traces, Promela and TLA+ are checked. A task is first opened,
 * which lists its tests. A test is either decided there and then, or carries a `check` that
 * becomes a job of its own. */
#pragma once

#include "worker/job.h"

typedef struct {
    enum { VERDICT_NONE, VERDICT_HOLDS, VERDICT_VIOLATED, VERDICT_ERROR } outcome;
    const char *kind; /* a static string, as in docs/results.md; NULL if it holds */
    char *detail;     /* one line for a person */
    GError *error;    /* if that is the outcome */
    cJSON *evidence;  /* owned; docs/evidence.md; may be NULL */

    char *file;            /* the place of the error or violation; NULL if it has none */
    unsigned line, column; /* from 1; 0 if not known */
    const char *search;    /* "pan", "parallel" or "tlc"; NULL if nothing was searched */
    gint64 states, depth;  /* of that search */
} Verdict;

/* These set the outcome, the kind and the detail, and keep the rest. */
void verdict_holds(Verdict *verdict, const char *format, ...) G_GNUC_PRINTF(2, 3);
void verdict_violated(Verdict *verdict, const char *kind, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
/* The error's place counts unless the verdict has one. */
void verdict_error(Verdict *verdict, const GError *error);
void verdict_place(Verdict *verdict, const char *file, unsigned line, unsigned column);
/* The evidence, made on first use. */
cJSON *verdict_evidence(Verdict *verdict);
/* Adds an empty entry to the evidence's diagnostics. */
cJSON *verdict_add_diagnostic(Verdict *verdict);
/* Adds a line to the evidence's notes. */
void verdict_note(Verdict *verdict, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* A note that is also a reason to doubt a graded model's result. */
void verdict_suspect(Verdict *verdict, const char *format, ...) G_GNUC_PRINTF(2, 3);
void verdict_clear(Verdict *verdict);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Verdict, verdict_clear)

typedef struct {
    char *name;
    bool expected;
    const cJSON *source; /* its object in the task file, or NULL for a test of a bare model */
    Verdict verdict;
    /* Owned; NULL once decided. It must hold all that the check needs besides the task's files:
     * a JSON task file does not travel to checks, so that editing one test reruns no other.
     * With "long": true it skips the quick attempt. Tests whose checks have a "group" and differ
     * only in "member", their position in it, share one job. */
    cJSON *check;
    Files *artifacts; /* owned; of a test that is decided beside others; may be NULL */
} Test;

typedef struct {
    GPtrArray *tests;  /* of Test */
    cJSON *info;       /* about the whole task: "title", "formula", "reading", "model", ... */
    bool may_be_empty; /* for task_read_tests: a file without tests is no error */
    Verdict failure;   /* if opening fails: the place and the evidence of the file's ERROR */
} Plan;

Plan *plan_new(void);
Test *plan_add_test(Plan *plan, const char *name, bool expected);
void plan_free(Plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)

typedef enum {
    JOB_OPEN = 1,
    JOB_CHECK = 2,
    JOB_EXPORT = 4,
    JOB_LINT = 8,
    JOB_SIMULATE = 16
} JobType;

typedef struct {
    const char *name;
    /* Whether this checker opens the job's task. The first that says yes gets it. */
    bool (*accepts)(const Job *job);
    /* The types of job that give users' text to a tool, and so run in the sandbox. */
    JobType confined;
    /* Optional. Runs outside the sandbox before each confined job, to fill the tool cache. */
    bool (*prepare)(Job *job, GError **error);

    /* Failure is one ERROR for the whole file. */
    bool (*open)(Job *job, Plan *plan, GError **error);
    /* Decides job->check. Failure is that test's ERROR, and keeps any evidence in the verdict. */
    bool (*check)(Job *job, Verdict *verdict, GError **error);
    /* If it makes groups. Adds each member of job->check's to the plan, with a verdict or with the
     * check that it goes on with. */
    bool (*check_group)(Job *job, Plan *plan, GError **error);
    /* Optional. As `open`, but it searches nothing, and the verdicts only hold diagnostics. */
    bool (*lint)(Job *job, Plan *plan, GError **error);
    /* Optional. One run of the model, which the verdict describes as it would a test's. */
    bool (*simulate)(Job *job, Verdict *verdict, cJSON *reply, GError **error);
    /* Optional. job->artifacts starts as those stored with the test, if there are any, and
     * becomes the exported folder. Files that cost time or room are made here, on demand. */
    bool (*export)(Job *job, const char *test, GError **error);
} Checker;

/* Parses the entry into job->task if it is JSON, and finds the checker that accepts it. */
const Checker *checker_for_task(Job *job, GError **error);
const Checker *checker_named(const char *name);
