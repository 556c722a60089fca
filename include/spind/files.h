/* A set of files in memory, sorted by their relative paths. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef GTree Files;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Files, g_tree_unref)

/* NOLINTBEGIN(bugprone-macro-parentheses): `file` is being declared */
#define files_each(file, files)                                                                    \
    for (GTreeNode *file = g_tree_node_first(files); file; file = g_tree_node_next(file))
/* NOLINTEND(bugprone-macro-parentheses) */
#define file_path(file) ((const char *)g_tree_node_key(file))
#define file_content(file) ((GBytes *)g_tree_node_value(file))

Files *files_new(void);
/* Adds a reference to the content, replacing any file of that path. */
void files_put(Files *files, const char *path, GBytes *content);
void files_put_text(Files *files, const char *path, const char *text);
GBytes *files_get(Files *files, const char *path);

/* Writes the files below `folder`, making it and subfolders as needed. */
bool files_write(Files *files, const char *folder, GError **error);
bool file_write(const char *path, GBytes *content, GError **error);
/* Reads a regular file of at most BLOB_MAX_SIZE. The content is followed by an uncounted NUL.
 * Errors are FAULT_INPUT or FAULT_LIMIT and leave naming the file to the caller. */
GBytes *file_read(const char *path, GError **error);
/* Removes a folder and all that is in it, without following links. */
void folder_remove(const char *path);

/* True for a relative path with no empty, `.` or `..` part. */
bool path_is_plain(const char *path);
/* The plain path that `name` means when written in the file `from`; NULL if it is absolute or
 * climbs out of the top folder. Backslashes count as separators. */
char *path_resolve(const char *from, const char *name);
/* Ignores letter case. `extension` includes the dot. */
bool path_has_extension(const char *path, const char *extension);
char *path_without_extension(const char *path);
