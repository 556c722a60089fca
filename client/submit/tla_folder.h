/* Which .cfg files of a folder belong to which TLA+ module. */
#pragma once

#include "spind/bundle.h"

typedef struct TlaFolder TlaFolder;

/* `paths` (of strings) lie below `root`, and must outlive the result. */
TlaFolder *tla_folder_new(const GPtrArray *paths, FileReader *read, void *root);
void tla_folder_free(TlaFolder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlaFolder, tla_folder_free)

/* The path of the module that a .cfg file configures. Otherwise NULL, and *why says the cause, or
 * stays NULL if the file is not one of TLC's. */
const char *tla_folder_spec_of(TlaFolder *folder, const char *config, char **why);

/* Whether a module without a .cfg holds something to check, unlike one of proofs or operators. */
bool tla_folder_is_spec(TlaFolder *folder, const char *path);
