/* How a Work is put together; for the files of this folder. */
#pragma once

#include "class/unpacker.h"
#include "class/work.h"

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
    GError *trouble;
    Allowance allowance;
    bool flat; /* the platform dropped folders and may have renamed files */
};

Work *work_new(void);
/* Takes what `file` owns. A second file of the same path is renamed like a copy. */
void work_put(Work *work, const char *path, WorkFile file);
/* Keeps the first error, or the first limit, with `where` in front. */
void work_note_trouble(Work *work, const char *where, const GError *error);
void work_mount(Work *work, const char *prefix, const char *root);

/* Adds the file `below` the real folder `root` as `path`, and unpacks it if it is an archive. */
void work_add_from_disk(Work *work, const char *path, const char *root, const char *below);
/* The same for the entry at which `unpacker` stands. */
void work_add_entry(Work *work, const char *path, Unpacker *unpacker);

/* The relative paths of all but litter below a real folder, in natural order. Folders, and links to
 * them, end in a slash; links are not followed. */
GPtrArray *work_list_disk(const char *root);
