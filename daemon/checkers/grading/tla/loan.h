/* Checks one spec against the properties of another: the teacher's on a student's spec, or a
 * student's on the teacher's. A new root module extends the spec, and has an instance of a renamed
 * copy of each lender, so that names of the same spelling meet and nothing else does. */
#pragma once

#include "checkers/grading/behaviour.h"
#include "checkers/tla/output.h"
#include "checkers/tla/spec.h"

/* What starts each name of ours, and the instances. */
#define LOAN_PREFIX "Spind_"
#define LOAN_TEACHERS LOAN_PREFIX "teachers"
#define LOAN_STUDENTS LOAN_PREFIX "students"
#define LOAN_LENT LOAN_PREFIX "lent_" /* before the name of a lender's property, in the root */

typedef struct {
    Job *job;
    const char *config;
    const cJSON *defines;
    const char *teachers, *students; /* the paths of the lenders; the second may be NULL */
    GHashTable *lacking;             /* what a lender declares and a spec has proved not to have */
} Loan;

typedef struct LoanRun LoanRun;
struct LoanRun {
    const char *model;
    /* Writes the root's definitions, on one line, and changes the configuration and the flags. */
    void (*configure)(LoanRun *run, GString *definitions);
    void *data;

    TlaSpec *spec;
    char *teachers_modules; /* with commas */
    TlcOutput *output;      /* NULL if TLC did not run */
    Verdict verdict;
    GError *error;
};

ProbeResult loan_run(Loan *loan, LoanRun *run);
/* Whether the run's error is no fault of any spec's: ours, or a cancellation. */
bool loan_failed(const LoanRun *run);
/* Why the run did not hold, in the users' own names. */
char *loan_explain(const LoanRun *run);
void loan_clear(Loan *loan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Loan, loan_clear)
void loan_run_clear(LoanRun *run);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LoanRun, loan_run_clear)

/* What the launcher says of a definition of the root, if its flag "describe" names that. */
typedef struct {
    bool temporal;
    char **variables, **definitions; /* that it depends on */
    const char *lacking;             /* one of those that the spec does not have, or NULL */
} LoanedProperty;

bool loan_describe(const LoanRun *run, const char *name, LoanedProperty *property);
void loaned_property_clear(LoanedProperty *property);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LoanedProperty, loaned_property_clear)
