/* Prints a graded class, and writes the files that the teacher asked for. */
#pragma once

#include "class/sheet.h"
#include "cli.h"
#include "daemon/run_view.h"

typedef struct {
    char *csv, *feedback, *sheet_path, *column;
    gboolean all_groups;
    Sheet *sheet;
} Output;

/* clang-format off */
#define OUTPUT_OPTIONS(output) \
    {"csv", 0, 0, G_OPTION_ARG_FILENAME, &(output)->csv, "Write the marks as a table", "FILE"}, \
    {"feedback", 0, 0, G_OPTION_ARG_FILENAME, &(output)->feedback, \
     "Write a feedback file for each student", "DIR"}, \
    {"sheet", 0, 0, G_OPTION_ARG_FILENAME, &(output)->sheet_path, \
     "Write a filled-in copy of this Moodle or Canvas sheet beside it", "CSV"}, \
    {"column", 0, 0, G_OPTION_ARG_STRING, &(output)->column, \
     "The assignment to fill in, where a Canvas sheet has several", "TITLE"}, \
    {"groups", 0, 0, G_OPTION_ARG_NONE, &(output)->all_groups, \
     "Print every group of wrong answers, not just the largest", NULL}
/* clang-format on */

/* Reads the sheet, so that a wrong one is refused before any work is done. */
bool output_prepare(Output *output, GError **error);
bool output_class(Cli *cli, RunView *view, const Output *output, GError **error);
void output_clear(Output *output);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Output, output_clear)
