/* A CSV file as people save it, with the place of each cell so that one can be rewritten. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    char *text;        /* without quotes and outer spaces */
    size_t start, end; /* of its bytes in the file, quotes included */
} Cell;

typedef struct {
    GArray *cells; /* of Cell */
    unsigned line;
} Row;

typedef struct {
    GBytes *content;
    GPtrArray *rows; /* of Row, without the empty ones */
    char separator;
} Table;

/* Finds out whether commas, semicolons or tabs separate. Errors name the file. */
Table *table_read(const char *path, GError **error);
void table_free(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)

/* "" for a column that the row does not have, such as -1. */
const char *row_text(const Row *row, int column);
int row_width(const Row *row);
