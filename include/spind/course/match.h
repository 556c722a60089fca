/* Which of a student's files answers which exercise, judged by name alone. */
#pragma once

#include "spind/course/work.h"

typedef enum {
    MATCH_FOUND,
    MATCH_MISSING,
    MATCH_AMBIGUOUS, /* several files have the name and they differ */
    MATCH_INVALID,   /* the file, or an archive that may hold it, is damaged or leads outside */
    MATCH_UNDECIDED, /* the same, but what stopped us is a limit of ours */
} MatchStatus;

typedef struct {
    MatchStatus status;
    char *path;            /* for work_read; NULL unless found */
    char *cause;           /* one line that names the files concerned; NULL if found */
    GPtrArray *candidates; /* the paths of all files that have the name */
} Match;

/* One Match for each of the NULL-terminated `wanted` names (`3.1 next_not_a.json`, `lock.pml`,
 * `part2/lock.pml`), in order. Pass all of a rubric's names at once: a file that is one exercise's
 * is then never taken for a renamed copy of another's. A name may be repeated. */
GPtrArray *match_work(Work *work, const char *const *wanted);

/* The `problem` of an exercise in the JSON of `grade`; NULL if found. */
const char *match_problem(const Match *match);
