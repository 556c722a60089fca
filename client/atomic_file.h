/* A private file that appears whole under its name, or not at all. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct {
    FILE *stream;
    char *path;
    char *temporary; /* its name meanwhile; NULL where the file system allows it none */
} AtomicFile;

bool atomic_file_open(AtomicFile *file, const char *path, GError **error);
/* Syncs it and puts it in place. */
bool atomic_file_commit(AtomicFile *file, GError **error);
/* Discards it unless it was committed. */
void atomic_file_clear(AtomicFile *file);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(AtomicFile, atomic_file_clear)
