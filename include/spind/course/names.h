/* File names as people and platforms vary them. */
#pragma once

#include <glib.h>
#include <stdbool.h>

const char *names_last_part(const char *path);

/* Equal for names or paths that differ only in letter case, in how accents are composed, or in the
 * spaces, dashes and underscores between words. */
char *names_fold(const char *name);

/* Removes in place one mark of a renamed copy from a file name: `a-1.json`, `a-UUID.json`,
 * `a (1).json` and `a.json.json` become `a.json`. False if there is none. */
bool names_strip_copy_mark(char *name);

/* Hidden files and folders, and what macOS and Windows leave behind. */
bool names_is_litter(const char *path);

/* The length of `.zip`, `.tar.gz` and the like at the end of a path; 0 if it is no archive. */
size_t names_archive_extension(const char *path);

/* A table from a name to a GPtrArray of the borrowed values that were added under it. */
GHashTable *names_index_new(void);
/* Adding the same value twice in a row has no effect. */
void names_index_add(GHashTable *index, char *taken_name, void *value);
