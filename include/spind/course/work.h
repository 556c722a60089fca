/* One student's files as a tree from which nothing outside can be read. An archive in it counts
 * as a folder (`lab.zip/src/a.json`); it is read in memory and never extracted. */
#pragma once

#include "spind/bundle.h"

typedef struct Work Work;

/* Files that are already in memory and out of their archives, such as a stored hand-in. */
Work *work_of_files(Files *files);
void work_free(Work *work);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Work, work_free)

/* Of strings, without hidden files and the litter of macOS and Windows. */
const GPtrArray *work_paths(const Work *work);
/* What kept a part of the work from being listed, such as a damaged archive; or NULL. */
const GError *work_trouble(const Work *work);
/* The path of a file whose name is not UTF-8, and so could be any name; or NULL. */
const char *work_unreadable_name(const Work *work);

/* Its root is a Work: bundle_gather(match->path, work_read, work). A file that a model includes is
 * also found in other letter case, or after a platform has flattened and renamed it, provided that
 * only one can be meant. */
FileReader work_read;
