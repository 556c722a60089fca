/* Brings files into a Work from disk and from archives within archives. */
#pragma once

#include "class/unpacker.h"

/* The files, folders and archives that a student hands in. A PATH that does not exist is an
 * error; whatever else is wrong shows when the files are matched. */
Work *work_open(const char *const *paths, const Intake *intake, GError **error);

/* Adds the file `below` the real folder `root` as `path`, and unpacks it if it is an archive. */
void work_add_from_disk(Work *work, const Intake *intake, const char *path, const char *root,
                        const char *below);
/* The same for the entry at which `unpacker` stands. */
void work_add_entry(Work *work, const Intake *intake, const char *path, Unpacker *unpacker);

/* The relative paths of all but litter below a real folder, in natural order. Folders, and links to
 * them, end in a slash; links are not followed. */
GPtrArray *work_list_disk(const char *root);
