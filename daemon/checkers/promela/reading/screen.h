/* Refuses what must not reach SPIN: embedded C unless it is allowed, characters that SPIN would
 * copy into C, and the constructs that it is known to misread. */
#pragma once

#include "checkers/promela/reading/model.h"

/* `tokens` ends with a TOKEN_END. */
bool screen_tokens(const Model *model, const Token *tokens, bool allow_c, GError **error);
