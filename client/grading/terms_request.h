/* Names the students who get a date of their own, or a group. */
#pragma once

#include "spind/message.h"

/* `type` is "extend" or "team". */
Message *terms_request(const char *type, const char *assignment, const char *const *students);
