/* Turns what spin and pan print back into the user's words. */
#pragma once

#include "checkers/promela/subject.h"

/* With the user's names, and the user's places for those in the listing. */
char *wording_restore(const Subject *subject, const char *text);
/* The statement as the user wrote it. */
char *wording_statement(const Subject *subject, const PmlStmt *stmt);
/* A statement of our own, from its line of the listing. */
char *wording_line(const Subject *subject, guint64 line);
/* What the model printed, given the line that its stand-in printed. */
char *wording_printed(const Subject *subject, const char *line);
/* What went wrong in a step, given pan's words for it. */
const char *wording_mishap(const char *words);
/* Rewrites an error of spin or of the compiler, which speaks of the listing. */
void wording_explain_refusal(const Subject *subject, GError *error, Verdict *verdict);
