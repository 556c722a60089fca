/* What students hand in. The members of a group share their hand-ins and their latest date. */
#pragma once

#include "spind/message.h"
#include "store/db.h"

/* SQL: the student and the others of their group. */
#define HANDINS_MATES(assignment, uid)                                                             \
    "(SELECT " uid " UNION SELECT mate.uid FROM enrolments AS own JOIN enrolments AS mate"         \
    " USING (assignment, team) WHERE own.assignment = " assignment " AND own.uid = " uid ")"
/* SQL: the student's extension, or NULL. */
#define HANDINS_OWN_DUE(assignment, uid)                                                           \
    "(SELECT max(due) FROM enrolments WHERE enrolments.assignment = " assignment                   \
    " AND uid IN " HANDINS_MATES(assignment, uid) ")"

/* Records the files of the run's first task as a hand-in of its owner's. `base` is the hand-in that
 * it builds on, or 0; if that is no longer the last, work would be lost, so it fails. A negative
 * `base` builds on nothing. */
bool handins_add(Db *db, const char *assignment, gint64 run, gint64 base, GError **error);
/* NULL if the run is no hand-in. */
cJSON *handins_receipt(Db *db, gint64 run);

/* The receipts, oldest first. */
cJSON *handins_of(Db *db, const char *assignment, gint64 uid);
/* Adds the "files" of the student's last hand-in to the message, and its run as "base". */
void handins_send_last(Db *db, const char *assignment, gint64 uid, Message *message);
/* The "student" and "uid" of everyone who has a hand-in, with the receipt that counts. */
cJSON *handins_list(Db *db, const char *assignment, bool latest);

typedef struct {
    gint64 task;    /* holds the files; 0 if there is no hand-in */
    double penalty; /* the share of the points that its lateness costs */
} CountedHandin;

/* The last hand-in on time or else the last; with `latest`, simply the last. Gives the student's
 * record its "handin" and "late", and a note if a later one is passed over. */
CountedHandin handins_describe_counted(Db *db, const char *assignment, gint64 uid, bool latest,
                                       cJSON *student);
