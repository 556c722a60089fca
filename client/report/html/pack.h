/* JSON for a page, with each distinct value stored once: results and steps repeat a great deal.
 *
 * The output is one array, whose last entry is the value itself. An entry is a scalar, or
 * [KEYS, ITEM...] of indices of earlier entries, where KEYS is -1 for an array and otherwise the
 * array of an object's keys. assets/unpack.js reads it. */
#pragma once

#include "spind/json.h"

/* Strings are made printable, and no `<` is written, so the output can stand in a script tag. */
void pack_append(GString *out, const cJSON *value);
