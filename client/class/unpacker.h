/* Reads an archive's entries into memory. Declared sizes can lie, so bytes and entries are counted
 * as they are read. */
#pragma once

#include "spind/blob.h"

#include <stdbool.h>

#define UNPACKER_FILE_LIMIT (32 * MIB)

typedef struct {
    const char *what; /* "one archive", for messages */
    gint64 most_bytes, most_entries;
    gint64 bytes, entries; /* used so far */
} Allowance;

/* Counts first, then fails with FAULT_LIMIT if the allowance is exceeded. */
bool allowance_spend(Allowance *allowance, gint64 bytes, gint64 entries, GError **error);

typedef struct Unpacker Unpacker;

/* The allowance pays for every entry, and for the bytes that must be unpacked only to pass them. */
Unpacker *unpacker_of_file(const char *path, Allowance *allowance, GError **error);
Unpacker *unpacker_of_bytes(GBytes *content, Allowance *allowance, GError **error);
void unpacker_free(Unpacker *unpacker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Unpacker, unpacker_free)

/* The next entry's path as it is stored, but with no leading "./", and with a slash after a
 * folder. It lasts until the next call. NULL at the end, and on an error. */
const char *unpacker_next(Unpacker *unpacker, GError **error);
/* If the entry is a link, its target as seen from the entry's folder. */
char *unpacker_link(const Unpacker *unpacker);
/* The entry's content, followed by an uncounted NUL. Documents, pictures and programs are refused
 * after their first block. After an error the other entries may still be readable. */
GBytes *unpacker_read(Unpacker *unpacker, Allowance *allowance, GError **error);
