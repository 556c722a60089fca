#include "grading/terms.h"

#include "spind/fault.h"
#include "spind/text.h"

#include <string.h>

#define MOST_POINTS 1e6
#define IDENTITY_LENGTH 16

static const char *const KINDS[] = {"formula", "open", "model", "property", "manual"};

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
            return fault_in(error, FAULT_INPUT, file,
                            "%s: must be a number from 0 to %.0f, without quotes", key,
                            NUMBERS[i].most);
        json_set_number(exercise, key, value);
    }
    json_set_number(exercise, "max",
                    json_number(exercise, "points", 0) + json_number(exercise, "test_points", 0));
    return true;
}

static bool check_weights(const char *file, const cJSON *tests, GError **error)
{
    double total = 0;
    int index = 0;
    json_each (test, tests) {
        double weight = json_get(test, "points") ? json_number(test, "points", -1) : 1;
        if (!(weight >= 0 && weight <= MOST_POINTS))
            return fault_in(error, FAULT_INPUT, file,
                            "tests[%d].points: must be a number from 0 to %.0f, without quotes",
                            index, MOST_POINTS);
        total += weight;
        index++;
    }
    return total > 0 || index == 0 ||
           fault_in(error, FAULT_INPUT, file, "tests: at least one must have points");
}

void terms_describe_tests(const cJSON *tests, cJSON *exercise)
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

ExerciseKind terms_kind_named(const char *name)
{
    ExerciseKind kind = EXERCISE_MANUAL;
    while (kind > 0 && g_strcmp0(KINDS[kind], name) != 0)
        kind--;
    return kind;
}

static ExerciseKind kind_of(const cJSON *task)
{
    return json_flag(task, "manual")    ? EXERCISE_MANUAL
           : json_get(task, "property") ? EXERCISE_PROPERTY
           : json_get(task, "model")    ? EXERCISE_MODEL
           : json_flag(task, "open")    ? EXERCISE_OPEN
                                        : EXERCISE_FORMULA;
}

static bool check_keys(const char *file, const cJSON *task, ExerciseKind kind, GError **error)
{
    for (const char *const *key = WORDS("open", "manual"); *key; key++)
        if (json_get(task, *key) && !cJSON_IsBool(json_get(task, *key)))
            return fault_in(error, FAULT_INPUT, file, "%s: must be true or false, without quotes",
                            *key);
    if (json_get(task, "assume") && !json_text(task, "assume"))
        return fault_in(error, FAULT_INPUT, file, "assume: must be a formula, in quotes");
    if (kind >= EXERCISE_MODEL && (json_flag(task, "open") || json_get(task, "assume") ||
                                   json_number(task, "test_points", 0) > 0))
        return fault_in(error, FAULT_INPUT, file,
                        "\"open\", \"assume\" and \"test_points\" are for formulas only");
    if (kind == EXERCISE_PROPERTY && (!json_text(task, "property") || !json_text(task, "model")))
        return fault_in(
            error, FAULT_INPUT, file,
            "property: must name an ltl block or a TLA+ definition in the task's \"model\"");
    if (kind != EXERCISE_PROPERTY && json_get(task, "broken"))
        return fault_in(error, FAULT_INPUT, file, "broken: is for an exercise with a \"property\"");
    bool lists_names = kind >= EXERCISE_MODEL && cJSON_IsArray(json_get(task, "bind"));
    json_each (name, json_get(task, "bind"))
        lists_names &= cJSON_IsString(name);
    if (json_get(task, "bind") && !lists_names)
        return fault_in(error, FAULT_INPUT, file,
                        "bind: must list names that a model's tests observe");
    if (kind == EXERCISE_MANUAL &&
        (json_get(task, "tests") || json_get(task, "model") || json_get(task, "formula")))
        return fault_in(error, FAULT_INPUT, file,
                        "nothing is checked in a manual exercise, so it has no \"tests\", "
                        "\"model\" or \"formula\"");
    return true;
}

bool terms_describe(const char *file, const cJSON *task, cJSON *exercise, GError **error)
{
    static const char *const REFERENCE_KEYS[] = {"formula", "assume", "predicates"};
    ExerciseKind kind = kind_of(task);
    if (!read_numbers(file, task, exercise, error) || !check_keys(file, task, kind, error) ||
        !check_weights(file, json_get(task, "tests"), error))
        return false;
    json_set_text(exercise, "kind", KINDS[kind]);
    json_set_text(exercise, "title", json_text(task, "title"));
    for (size_t i = 0; i < G_N_ELEMENTS(REFERENCE_KEYS) && kind == EXERCISE_FORMULA; i++)
        json_set_copy(exercise, REFERENCE_KEYS[i], json_get(task, REFERENCE_KEYS[i]));
    terms_describe_tests(json_get(task, "tests"), exercise);
    return true;
}

static void hash_keys(GChecksum *checksum, const cJSON *object, const char *const *keys)
{
    for (; *keys; keys++) {
        g_autofree char *text = json_print(json_get(object, *keys));
        const char *value = text ? text : "null";
        g_checksum_update(checksum, (const guchar *)value, strlen(value) + 1);
    }
}

char *terms_identity(const cJSON *exercise, const cJSON *tests)
{
    static const char *const KEYS[] = {"kind",   "points",     "test_points", "formula",
                                       "assume", "predicates", NULL};
    static const char *const TEST_KEYS[] = {"name", "expected", "required", "points",  "check",
                                            "ltl",  "formula",  "fair",     "defines", NULL};
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    hash_keys(checksum, exercise, KEYS);
    if (terms_kind_named(json_text(exercise, "kind")) < EXERCISE_MODEL)
        hash_keys(checksum, exercise, WORDS("digest"));
    else
        json_each (test, tests)
            hash_keys(checksum, test, TEST_KEYS);
    return g_strndup(g_checksum_get_string(checksum), IDENTITY_LENGTH);
}
