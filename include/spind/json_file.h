/* Reads JSON that a person wrote: task files and the configuration. */
#pragma once

#include "spind/json.h"

#define JSON_FILE_MAX_DEPTH 64
#define JSON_FILE_MAX_VALUES 10000000

/* Accepts a BOM, comments, trailing commas and no-break spaces, whose meaning is plain. Refuses
 * what cJSON would misread: bad escapes, bad UTF-8, duplicate keys and trailing text. The top
 * value must be an object. Errors start with `name` and give a line or a JSON path. */
cJSON *json_file_parse(GBytes *content, const char *name, GError **error);
