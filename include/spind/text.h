/* Users' text: checking it on the way in and keeping it harmless on the way out. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* A NULL-terminated list of texts. */
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Fails with FAULT_INPUT, naming the file, the line and the likely encoding. */
bool text_check_utf8(GBytes *content, const char *name, GError **error);

/* What a character means in a model: a space or a newline for Unicode's other kinds, 0 for one
 * that cannot be seen, and otherwise itself. */
gunichar text_plain_character(gunichar c);
/* A copy with plain characters and Unix line ends. Bytes that are not UTF-8 stay. */
char *text_plain(const char *text);

/* The 1-based line of the byte at `offset`. */
unsigned text_line_at(const char *text, size_t offset);

/* A copy that cannot steer a terminal: control and direction characters become escapes such as
 * \x1b. Newlines and tabs are kept only if `multiline`. */
char *text_printable(const char *text, bool multiline);

/* A valid UTF-8 copy on one line, of at most `characters` characters, with an ellipsis if cut. */
char *text_excerpt(const char *text, size_t characters);

/* The match of --test: the name itself, or a pattern of *, ? and [...], where * also matches /. */
bool text_matches(const char *glob, const char *name);
