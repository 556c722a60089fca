/* The catalog finds results by any mix of user, label, age, status and a pattern of their name.
 * No B-tree serves a pattern such as *lock*, so it packs these few fields tightly and scans them:
 * some twenty times faster than reading the rows themselves. */
#pragma once

#include "store/db.h"

typedef struct {
    gint64 run, task;
    int slot;
} ResultKey;

typedef struct {
    gint64 uid; /* negative for everyone's */
    /* Each may be NULL. */
    const char *label, *since, *status, *glob;
    ResultKey after; /* its run is 0 on the first page */
    guint limit;
} CatalogQuery;

/* For each result as it is decided. A trigger would do, but it makes SQLite keep a journal for
 * every statement, which doubles the cost of a result. */
void catalog_note(Db *db, gint64 run, gint64 task, int slot);
/* Packs the backlog as far as it fills whole rows. The store calls it before each commit. */
void catalog_file(Db *db);

/* An array of ResultKey: the newest run first, and within a run in the order of its tests. */
GArray *catalog_search(Db *db, const CatalogQuery *query);

/* Drops the results of pruned runs from the first row past *position, and advances that. False if
 * there is no such row. */
bool catalog_forget_pruned(Db *db, gint64 *position);
