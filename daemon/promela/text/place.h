/* From offsets and tokens back to what the user wrote. */
#pragma once

#include "promela/text/source.h"

typedef struct {
    const PmlFile *file;
    unsigned line;          /* from 1, as #line has it */
    const char *start, *at; /* of the line and of the offset, in the file's text */
} PmlPlace;

PmlPlace pml_place(const PmlSource *source, guint32 offset);
/* From 1, in characters. Takes time in proportion to the line. */
unsigned pml_column(PmlPlace place);
/* The number of blanks that start the token's line. */
unsigned pml_indentation(const PmlSource *source, const PmlToken *token);
/* "FILE:LINE" of the token's site, or "formula". */
char *pml_where(const PmlSource *source, const PmlToken *token);

/* The tokens from `first` to `last` on one line, as the user wrote them: macros keep their names,
 * and only an inline's parameters are replaced. */
char *pml_quote(const PmlSource *source, const PmlToken *first, const PmlToken *last);
/* Appends a token as it is after macros, with a space where it had one or would fuse with the
 * token before it. */
void pml_append_token(GString *text, const PmlToken *token);
