/* A folder on disk, from which nothing outside it can be read. */
#pragma once

#include "spind/bundle.h"

/* The folder's real path, which is the `root` of the functions below. */
char *folder_open(const char *path, GError **error);

/* Has each folder announced just before these functions look into it; it may not exist. NULL ends
 * that. */
typedef void FolderObserver(const char *folder, void *data);
void folder_observe(FolderObserver *observer, void *data);

FileReader folder_read;

/* The relative paths of all but folders, in natural order ("2" before "10"). Hidden names are left
 * out, and links to folders are not followed. */
GPtrArray *folder_list(const char *root, bool recursive, GError **error);
/* As folder_list with subfolders, but it gives up on those that are vast or unreadable, and then
 * sets *unseen to the first of them. */
GPtrArray *folder_survey(const char *root, char **unseen, GError **error);
/* The path of a file as seen from where the user wrote the folder `origin`. */
char *folder_join(const char *origin, const char *path);
/* The order of folder_list, for g_ptr_array_sort. */
int folder_compare_names(const void *a, const void *b);
