/* The table of marks: from what was found about an answer to its score. */
#pragma once

#include "grading/findings.h"
#include "grading/terms.h"

typedef enum {
    PROBLEM_NONE,
    PROBLEM_INVALID,
    PROBLEM_AMBIGUOUS,
    PROBLEM_UNDECIDED,
    PROBLEM_HELD,
} Problem;

typedef struct {
    double score;     /* NAN if there is none; for a held mark, what is proposed */
    double for_tests; /* the part that the student's own tests earn; NAN if they can earn none */
    Problem problem;
    GString *detail;
    GString *arithmetic; /* how a partial score adds up; may be empty */
    char *doubt;         /* why it is held */
    bool confirm;        /* it counts, but the teacher should look */
    GPtrArray *notes;    /* of strings */
} Mark;

Mark marks_for(const Terms *terms, const Findings *findings);
void mark_clear(Mark *mark);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Mark, mark_clear)

/* NULL for none. */
const char *marks_problem_name(Problem problem);

/* So that 0.1 + 0.2 is printed as 0.3. */
double marks_tidy(double score);
