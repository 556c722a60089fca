/* Text for a person. Whatever is formatted here is made printable first, so users' text can go
 * straight into the arguments. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum { PLAIN, BOLD, DIM, GREEN, RED, YELLOW, CYAN } Style;

typedef struct {
    GString *text;
    bool colour;
    int width; /* columns */
} Page;

/* Colour needs a terminal, and no NO_COLOR. */
Page page_for_stdout(void);
Page page_for_file(void);
void page_clear(Page *page);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Page, page_clear)

/* Adds to the current line; a newline in the text is shown as an escape. */
void page_add(Page *page, Style style, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Adds the text and then spaces, up to `columns`. */
void page_add_cell(Page *page, Style style, const char *text, int columns);
/* Ends the line, without trailing spaces. */
void page_end_line(Page *page);
/* page_add and page_end_line. */
void page_line(Page *page, Style style, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Writes the text so far to standard output, and empties the page. */
void page_print(Page *page);

/* The columns that the text takes once printable. */
int terminal_columns(const char *text);
/* A printable copy on one line, cut with an ellipsis to at most `columns`. */
char *terminal_fit(const char *text, int columns);
/* Of the terminal on this descriptor, or a default. */
int terminal_width(int fd);
/* "spinctl: ..." on standard error. */
void terminal_complain(const char *format, ...) G_GNUC_PRINTF(1, 2);
