/* A run as files: report.txt, and a folder for each test. */
#pragma once

#include "daemon/run_view.h"

/* Gets files that belong in a folder, by its plain path below some root; the root's own is "". */
typedef bool FolderWriter(void *data, const char *folder, Files *files, GError **error);

typedef struct {
    RunView *view;
    const char *root; /* what notices call the whole */
    FolderWriter *write;
    void *data;

    int written, failed; /* folders, and those of them that are incomplete */
} Export;

/* Loads the view. Unless `glob` is NULL, only the tests that match it count. */
bool export_make(Export *export, const char *glob, GError **error);
