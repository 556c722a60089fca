/* CSV for spreadsheets: UTF-8 with a BOM, commas and CRLF. */
#pragma once

#include <glib.h>

/* The BOM alone. Append cells and rows to it with the functions below. */
GString *csv_writer_new(void);

/* A text cell, empty for NULL. One that a spreadsheet would run as a formula gets a leading
 * apostrophe, and control characters become escapes. */
void csv_writer_text(GString *csv, const char *text);
/* A number with at most six decimals; an empty cell for NAN. */
void csv_writer_number(GString *csv, double number);
void csv_writer_end_row(GString *csv);

/* The same two encodings without a separator, for a cell of a file that is not ours. */
void csv_writer_append_text(GString *out, const char *text);
void csv_writer_append_number(GString *out, double number);
