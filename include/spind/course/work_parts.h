/* How a Work is put together; for the code that fills one. */
#pragma once

#include "spind/course/work.h"

typedef struct {
    const char *what; /* "one archive", for messages */
    gint64 most_bytes, most_entries;
    gint64 bytes, entries; /* used so far */
} Allowance;

/* Counts first, then fails with FAULT_LIMIT if the allowance is exceeded. */
bool allowance_spend(Allowance *allowance, gint64 bytes, gint64 entries, GError **error);

/* One of the four is set. */
typedef struct {
    GBytes *content;
    char *link;       /* relative to the file's folder */
    const char *root; /* a folder on disk, in which the file is `below` */
    GError *error;
    char *below;
} WorkFile;

typedef struct {
    char *prefix; /* of the paths in the work */
    char *root;
} Mount;

struct Work {
    GPtrArray *paths;
    GHashTable *files;     /* path -> WorkFile */
    GHashTable *by_name;   /* folded file name without copy marks -> paths */
    GPtrArray *mounts;     /* of Mount: where a file that is needed but not listed may lie */
    GStringChunk *folders; /* the roots of files and mounts */
    FileReader *read_disk; /* reads below a root */
    GError *trouble;
    const char *unreadable_name;
    Allowance allowance;
    bool flat; /* the platform dropped folders and may have renamed files */
};

/* `read_disk` may be NULL if all files are in memory. */
Work *work_new(FileReader *read_disk);
/* Takes what `file` owns. A second file of the same path is renamed like a copy. */
void work_put(Work *work, const char *path, WorkFile file);
/* Keeps the first error, or the first limit, with `where` in front. */
void work_note_trouble(Work *work, const char *where, const GError *error);
void work_mount(Work *work, const char *prefix, const char *root);
