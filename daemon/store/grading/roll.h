/* Who is graded, and which task answers which exercise. */
#pragma once

#include "store/db.h"

typedef struct {
    gint64 course;
    const char *assignment; /* if the students' hand-ins are marked; else NULL */
    bool latest;            /* each one's last hand-in counts, even if an earlier was on time */
    const cJSON *class;     /* "notes" and "students": docs/protocol.md */
} Roll;

/* The course of this name, which is added if it is new. A path is a name that nobody chose. */
gint64 roll_course(Db *db, const char *name, bool named);
/* That of a graded run. */
gint64 roll_course_of(Db *db, gint64 run);
/* The last grading of each course that is no assignment's, newest first. */
cJSON *roll_courses(Db *db);

bool roll_store(Db *db, gint64 run, const Roll *roll, GError **error);
/* For the teacher, about the whole grading. */
void roll_add_note(Db *db, gint64 run, const char *note);
/* Takes the answers out of the queue until the trial has passed. */
void roll_hold_answers(Db *db, gint64 run);
/* Adds the answers that were found in the hand-ins. They are held too. */
void roll_take_matches(Db *db, gint64 run);
/* For a run that has copied the tasks of `original`. */
void roll_copy(Db *db, gint64 original, gint64 run);
