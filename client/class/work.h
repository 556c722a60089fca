/* One student's files as a tree from which nothing outside can be read. An archive in it counts
 * as a folder (`lab.zip/src/a.json`); it is read in memory and never extracted. */
#pragma once

#include "submit/bundle.h"

typedef struct Work Work;

/* The files, folders and archives that a student hands in. A PATH that does not exist is an
 * error; whatever else is wrong shows when the files are matched. */
Work *work_open(const char *const *paths, GError **error);
/* Files that are already in memory, such as a stored hand-in. */
Work *work_of_files(Files *files);
void work_free(Work *work);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Work, work_free)

/* Of strings, without hidden files and the litter of macOS and Windows. */
const GPtrArray *work_paths(const Work *work);
/* What kept a part of the work from being listed, such as a damaged archive; or NULL. */
const GError *work_trouble(const Work *work);

/* Its root is a Work: bundle_gather(match->path, work_read, work). A file that a model includes is
 * also found in other letter case, or after a platform has flattened and renamed it, provided that
 * only one can be meant. */
FileReader work_read;
