/* Errors and warnings about a source file, as a compiler prints them. */
#pragma once

#include "spind/json.h"
#include "terminal.h"

/* One entry of docs/evidence.md's `diagnostics`, with its notes. Without `headline` it starts at
 * the source line. */
void diagnostic_text(Page *page, const cJSON *diagnostic, const char *indent, bool headline);
/* Whether one of the evidence's `notes` stands for a warning among its `diagnostics`. */
bool note_is_warning(const cJSON *evidence, const char *note);
