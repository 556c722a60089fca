/* The kinds of file that can be a task, and which other files each one needs. This table is all
 * that the client knows about checkers. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Appends to `names` (owned strings) the paths, as written and so relative to the file's own
 * folder, that the file at `path` may need. Naming too many is harmless: absent ones are skipped.
 * The content is followed by an uncounted NUL. */
typedef void FormatScan(const char *path, GBytes *content, GPtrArray *names);

typedef enum { LANGUAGE_JSON, LANGUAGE_PROMELA, LANGUAGE_TLA } Language;

typedef struct {
    const char *extension;
    Language language;
    FormatScan *scan;
} Format;

/* NULL for a file that is no task. A needed file without a format of its own (a header) is
 * scanned like the file that named it. */
const Format *format_of(const char *path);
bool format_is(const char *path, Language language);
/* ".json, .pml, ..." for messages. */
char *format_extensions(void);

FormatScan format_scan_task;
FormatScan format_scan_tla;
FormatScan format_scan_promela;

/* text_plain, and outside strings and comments, the signs of slides and word processors as Promela
 * spells them. */
char *format_promela_plain(const char *text);
