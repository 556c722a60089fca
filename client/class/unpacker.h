/* Reads an archive's entries into memory. Declared sizes can lie, so bytes and entries are counted
 * as they are read. */
#pragma once

#include "spind/blob.h"
#include "spind/course/work_parts.h"

#include <stdbool.h>

#define UNPACKER_FILE_LIMIT (32 * MIB)

/* How files are taken in. */
typedef struct {
    const char *code_page;     /* of the names that are not UTF-8; may be NULL */
    const char *const *wanted; /* the names that the rubric looks for; may be NULL */
    bool keeps_documents;      /* even those of a kind that the rubric does not look for */
} Intake;

/* clang-format off */
#define CODE_PAGE_OPTION(code_page) \
    {"code-page", 0, 0, G_OPTION_ARG_STRING, (code_page), \
     "How to read file names that are not UTF-8, such as CP866", "NAME"}
/* clang-format on */

/* Fails unless this system knows the code page. */
bool intake_check(const Intake *intake, GError **error);
/* A copy of a stored name, in UTF-8 if the code page tells what it means. */
char *intake_name(const Intake *intake, const char *name);

typedef struct Unpacker Unpacker;

/* The allowance pays for every entry, and for the bytes that must be unpacked only to pass them. */
Unpacker *unpacker_of_file(const char *path, const Intake *intake, Allowance *allowance,
                           GError **error);
Unpacker *unpacker_of_bytes(GBytes *content, const Intake *intake, Allowance *allowance,
                            GError **error);
void unpacker_free(Unpacker *unpacker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Unpacker, unpacker_free)

/* The next entry's path as it is stored, but with no leading "./", and with a slash after a
 * folder. It lasts until the next call. NULL at the end, and on an error. */
const char *unpacker_next(Unpacker *unpacker, GError **error);
/* If the entry is a link, its target as seen from the entry's folder. */
char *unpacker_link(const Unpacker *unpacker);
/* The entry's content, followed by an uncounted NUL. Documents, pictures and programs that nobody
 * wants are refused after their first block. After an error the other entries may still be
 * readable. */
GBytes *unpacker_read(Unpacker *unpacker, Allowance *allowance, GError **error);
