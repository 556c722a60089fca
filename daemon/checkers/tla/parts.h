/* Finds what differs between two values as TLC prints them. */
#pragma once

#include "spind/json.h"

/* Adds to `into` each part of the variable that changed, such as pc["card"], with its new value.
 * For a large set or sequence that is an expression in the old one, which is written @ as in
 * EXCEPT. */
void tla_parts_changed(cJSON *into, const char *name, const char *before, const char *after);
