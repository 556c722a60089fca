/* Reads a graded class as the gradebook of docs/marks.md. Nothing is marked here. */
#pragma once

#include "store/db.h"

typedef struct {
    const char *student; /* only this one; may be NULL */
    gint64 from;         /* the index of the page's first student */
    bool explained;      /* with the evidence behind lost marks */
    bool alone;          /* without what compares it with others: groups, pairs and changes */
} BookPage;

/* The first page alone has the groups, the similar pairs and the changes. */
cJSON *book_read(Db *db, gint64 run, const BookPage *page);

/* Adds the evidence to a book that was read without it. */
void book_explain(Db *db, cJSON *book);
