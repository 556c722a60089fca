/* Points in time, between how people type or read them and the daemon's 'YYYY-MM-DD HH:MM:SS' in
 * UTC. */
#pragma once

#include <glib.h>

/* Reads an age (90s, 30m, 12h, 7d, 2w, 1y, "3 days"), today, yesterday, or a date with an optional
 * time, which is local unless it names a zone. Errors name the `option`. */
char *moment_parse(const char *text, const char *option, GError **error);
/* The same for a due date. */
char *moment_parse_due(const char *text, GError **error);
/* In local time, to the minute. */
char *moment_display(const char *utc);
