/* text_matches for a million names: the same answers, with cheap ways of saying no in front. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct NamePattern NamePattern;

NamePattern *name_pattern_new(const char *glob);
void name_pattern_free(NamePattern *pattern);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(NamePattern, name_pattern_free)

/* False if none of these names, each ended by a NUL, can match. */
bool name_pattern_may_occur(const NamePattern *pattern, const char *names, size_t size);
bool name_pattern_matches(const NamePattern *pattern, const char *name);
