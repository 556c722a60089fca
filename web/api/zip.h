/* A zip in memory, for a download. */
#pragma once

#include "report/export.h"

typedef struct Zip Zip;

/* All its files lie in the folder `top`. */
Zip *zip_new(const char *top);
void zip_free(Zip *zip);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Zip, zip_free)

/* Its data is the zip. It fails once that grows too large to hold. */
FolderWriter zip_add;
GBytes *zip_finish(Zip *zip);
