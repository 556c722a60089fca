#include "grading/terms.h"

#include "spind/fault.h"

#define MOST_POINTS 1e6

static const struct {
    const char *key;
    double otherwise, most;
} NUMBERS[] = {{"points", 1, MOST_POINTS}, {"partial", 0.5, 1}, {"test_points", 0, MOST_POINTS}};

static bool read_numbers(const char *file, const cJSON *task, cJSON *exercise, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(NUMBERS); i++) {
        const char *key = NUMBERS[i].key;
        double value = json_get(task, key) ? json_number(task, key, -1) : NUMBERS[i].otherwise;
        if (!(value >= 0 && value <= NUMBERS[i].most))
            return fault(error, FAULT_INPUT,
                         "%s: %s: must be a number from 0 to %.0f, without quotes", file, key,
                         NUMBERS[i].most);
        json_set_number(exercise, key, value);
    }
    json_set_number(exercise, "max",
                    json_number(exercise, "points", 0) + json_number(exercise, "test_points", 0));
    return true;
}

static void describe_tests(const cJSON *tests, cJSON *exercise)
{
    cJSON *required = json_set_array(exercise, "required");
    cJSON *violations = json_set_object(exercise, "violations");
    json_each (test, tests) {
        const char *name = json_text_or_empty(test, "name");
        if (json_flag(test, "required"))
            json_append_text(required, name);
        if (json_text(test, "violation"))
            cJSON_AddStringToObject(violations, name, json_text(test, "violation"));
    }
    g_autofree char *text = json_print(tests);
    g_autofree char *digest =
        g_compute_checksum_for_string(G_CHECKSUM_SHA256, text ? text : "", -1);
    json_set_text(exercise, "digest", digest);
}

bool terms_describe(const char *file, const cJSON *task, cJSON *exercise, GError **error)
{
    static const char *const REFERENCE_KEYS[] = {"formula", "assume", "predicates"};
    bool model = !task || json_get(task, "model"), open = json_flag(task, "open");
    if (!read_numbers(file, task, exercise, error))
        return false;
    if (json_get(task, "open") && !cJSON_IsBool(json_get(task, "open")))
        return fault(error, FAULT_INPUT, "%s: open: must be true or false, without quotes", file);
    if (json_get(task, "assume") && !json_text(task, "assume"))
        return fault(error, FAULT_INPUT, "%s: assume: must be a formula, in quotes", file);
    if (model && (open || json_get(task, "assume") || json_number(exercise, "test_points", 0) > 0))
        return fault(error, FAULT_INPUT,
                     "%s: \"open\", \"assume\" and \"test_points\" are for formulas, not models",
                     file);
    json_set_text(exercise, "kind", model ? "model" : open ? "open" : "formula");
    json_set_text(exercise, "title", json_text(task, "title"));
    for (size_t i = 0; i < G_N_ELEMENTS(REFERENCE_KEYS) && !model && !open; i++)
        json_set_copy(exercise, REFERENCE_KEYS[i], json_get(task, REFERENCE_KEYS[i]));
    describe_tests(json_get(task, "tests"), exercise);
    return true;
}
