/* Folders and archives for the tests of client/class/. */
#pragma once

#include "class/class.h"

/* A folder that is removed when the variable goes out of scope. */
typedef char Scratch;
Scratch *scratch_new(void);
void scratch_free(Scratch *scratch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scratch, scratch_free)

/* From pairs of path and text. A path that ends in a slash is a folder, and the text "-> X" or
 * "=> X" makes a symbolic or (in a tar) hard link. */
#define SAMPLE(...) sample_files((const char *[]){__VA_ARGS__, NULL})
Files *sample_files(const char *const *pairs);

/* Puts into `files` an archive of the kind that `path` names. Takes `content`. */
void sample_put_archive(Files *files, const char *path, Files *content);
/* Writes the files below `scratch` and returns the path of `name` there. */
char *sample_write(const Scratch *scratch, Files *files, const char *name);
/* Writes the files as the folder or archive `name` and opens that. */
Class *sample_class(const Scratch *scratch, const char *name, Files *files);
