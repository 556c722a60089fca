/* The files that carry a class's marks back to its platform. */
#pragma once

#include "class/sheet.h"
#include "report/export.h"

/* sheet_fill, with each student's feedback, which it adds to the book. */
GString *class_files_sheet(const Sheet *sheet, cJSON *book, GPtrArray *notes);
/* STUDENT.txt and STUDENT.html for each student. */
bool class_files_feedback(const RunView *view, FolderWriter *write, void *data, GError **error);
