/* Parses a student's task file so that a slip of JSON among its tests costs only that test. */
#pragma once

#include "spind/json.h"

/* As json_file_parse. If that refuses the file, but all of it outside "tests" is sound and has the
 * "model", or the "formula" and its "predicates", each test is parsed alone. A test that fails is
 * a cJSON_Raw in the list, which holds the message. */
cJSON *own_json_parse(GBytes *content, const char *name, bool of_model, GError **error);
