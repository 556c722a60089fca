/* What teachers decide by hand. A decision belongs to the work that its author saw: it follows that
 * work into other gradings, and where the work or the exercise has changed the mark is held. */
#pragma once

#include "caller.h"
#include "store/db.h"

typedef struct {
    const char *kind; /* override, confirm or adjust */
    const char *student;
    const char *exercise; /* not for adjust */
    double score;         /* not for confirm */
    bool withdraws;
    const char *reason;
} Decision;

bool decisions_add(Db *db, gint64 run, const Caller *author, const Decision *decision,
                   GError **error);

/* Ties earlier decisions to the marks of a new grading, whose trial has passed. */
void decisions_carry_over(Db *db, gint64 run);
