/* A task's own file and the files that it needs, gathered from a folder or an archive. */
#pragma once

#include "spind/files.h"
#include "spind/json.h"

/* Reads the file at a plain path below some root, with a NUL after its content. Returns NULL
 * without an error if there is none, and with one if it must not or cannot travel. */
typedef GBytes *FileReader(void *root, const char *path, GError **error);

typedef struct {
    cJSON *spec; /* "entry", and under "refused" the reason for each file that was left behind */
    Files *files;
} Bundle;

Bundle *bundle_gather(const char *entry, FileReader *read, void *root);
void bundle_add(Bundle *bundle, const char *path, FileReader *read, void *root);
void bundle_free(Bundle *bundle);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bundle, bundle_free)
