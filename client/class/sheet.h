/* Fills in the marks sheet that a teacher downloaded from Moodle or Canvas. */
#pragma once

#include "spind/json.h"

typedef struct Sheet Sheet;

/* Open it before grading, so that a wrong file is refused at once. `column` is the title or number
 * of the assignment in a Canvas gradebook that has several; otherwise it may be NULL. */
Sheet *sheet_open(const char *path, const char *column, GError **error);
void sheet_free(Sheet *sheet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sheet, sheet_free)

/* The file with the marks of `grades` (the JSON of `grade`, see student_describe), scaled to the
 * sheet's maximum, and every other byte as it was. A student's optional "feedback" text goes into
 * Moodle's feedback column. Appends to `notes` (owned strings) a line for each row and each student
 * that got no mark. */
GString *sheet_fill(const Sheet *sheet, const cJSON *grades, GPtrArray *notes);
