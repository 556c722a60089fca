/* A folder on disk, from which nothing outside it can be read. */
#pragma once

#include "submit/bundle.h"

/* The folder's real path, which is the `root` of the functions below. */
char *folder_open(const char *path, GError **error);

FileReader folder_read;

/* The relative paths of all but folders, in natural order ("2" before "10"). Hidden names are left
 * out, and links to folders are not followed. */
GPtrArray *folder_list(const char *root, bool recursive, GError **error);
/* The order of folder_list, for g_ptr_array_sort. */
int folder_compare_names(const void *a, const void *b);
