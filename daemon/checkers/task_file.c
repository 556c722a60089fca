#include "checkers/task_file.h"

#include "spind/fault.h"
#include "spind/text.h"

#include <string.h>

static const char *const TASK_KEYS[] = {"tests",  "points", "partial", "test_points",
                                        "assume", "open",   NULL};
static const char *const TEST_KEYS[] = {"name", "expected", "hidden", "required", NULL};

/* Every key that can change a verdict or a mark, and what it means something to. Ignoring one that
 * stands elsewhere would change them without a word. */
static const struct {
    const char *key;
    bool on_tasks, on_tests;
    const char *only_for; /* NULL: all checkers; otherwise those that list it */
} PLACES[] = {
    {"tests", true, false, NULL},
    {"points", true, true, NULL},
    {"partial", true, false, NULL},
    {"test_points", true, false, NULL},
    {"assume", true, false, NULL},
    {"open", true, false, NULL},
    {"property", true, false, NULL},
    {"manual", true, false, NULL},
    {"answer", true, false, NULL},
    {"template", true, false, NULL},
    {"bind", true, false, NULL},
    {"broken", true, false, NULL},
    {"expected", false, true, NULL},
    {"hidden", false, true, NULL},
    {"required", false, true, NULL},
    {"violation", false, true, NULL},
    {"model", .only_for = "a task on a model"},
    {"predicates", .only_for = "a task on traces"},
    {"formula", .only_for = "a task on traces, or a test of a Promela model"},
    {"prefix", .only_for = "a test on a trace"},
    {"loop", .only_for = "a test on a trace"},
    {"check", .only_for = "a test of a Promela model"},
    {"ltl", .only_for = "a test of a Promela model"},
    {"fair", .only_for = "a test of a Promela model"},
    {"defines", .only_for = "a test of a model"},
    {"config", .only_for = "a test of a TLA+ spec"},
};

bool task_refuse(const char *file, const char *where, GError **error, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *cause = g_strdup_vprintf(format, args);
    va_end(args);
    if (!*where)
        return fault_in(error, FAULT_INPUT, file, "%s", cause);
    fault(error, FAULT_INPUT, "%s", cause);
    fault_nest(error, file, where);
    return false;
}

/* One character added, lost, changed or swapped with the next, ignoring case. `key` is ASCII. */
static bool is_slip_for(const char *typed, const char *key)
{
    for (; *key && g_ascii_tolower(*typed) == *key; key++)
        typed++;
    if (!*typed)
        return strlen(key) <= 1;
    const char *rest = g_utf8_next_char(typed);
    if (g_ascii_strcasecmp(rest, key) == 0)
        return true;
    if (!*key)
        return false;
    bool swapped = key[1] && g_ascii_tolower(typed[0]) == key[1] &&
                   g_ascii_tolower(typed[1]) == key[0] &&
                   g_ascii_strcasecmp(typed + 2, key + 2) == 0;
    return swapped || g_ascii_strcasecmp(rest, key + 1) == 0 ||
           g_ascii_strcasecmp(typed, key + 1) == 0;
}

static bool is_spaced_slip_for(const char *typed, const char *key)
{
    if (g_str_is_ascii(typed) && !strchr(typed, ' '))
        return is_slip_for(typed, key);
    g_autofree char *plain = text_plain(typed);
    return is_slip_for(g_strstrip(plain), key);
}

static bool check_keys(const char *file, const char *where, const cJSON *object,
                       const char *const *keys, GError **error)
{
    for (; *keys; keys++) {
        if (json_get(object, *keys))
            continue;
        json_each (member, object)
            if (is_spaced_slip_for(member->string, *keys))
                return task_refuse(file, where, error, "unknown key \"%s\"; did you mean \"%s\"?",
                                   member->string, *keys);
    }
    return true;
}

/* `here` holds the checker's own keys for this object, and `elsewhere` those for the other kind. */
static bool check_places(const char *file, const char *where, const cJSON *object,
                         const char *const *here, const char *const *elsewhere, GError **error)
{
    bool is_test = *where;
    json_each (member, *here ? object : NULL) {
        const char *key = member->string;
        size_t i = 0;
        if (g_strv_contains(here, key))
            continue;
        while (i < G_N_ELEMENTS(PLACES) && strcmp(PLACES[i].key, key) != 0)
            i++;
        if (i == G_N_ELEMENTS(PLACES) ||
            (!PLACES[i].only_for && (is_test ? PLACES[i].on_tests : PLACES[i].on_tasks)))
            continue;
        g_autofree char *path = g_strconcat(where, is_test ? "." : "", key, NULL);
        if (PLACES[i].only_for && !g_strv_contains(elsewhere, key))
            return task_refuse(file, path, error, "has no meaning here; it is for %s",
                               PLACES[i].only_for);
        return task_refuse(file, path, error,
                           is_test ? "belongs to the whole task, beside \"tests\""
                                   : "belongs in each test that needs it");
    }
    return true;
}

static const char *name_flaw(const char *name)
{
    if (!name)
        return "each test needs a \"name\", a string";
    g_autofree char *printable = text_printable(name, false);
    if (strcmp(printable, name) != 0)
        return "a test's name must be printable";
    if (!path_is_plain(name) || strpbrk(name, "/\\") || strlen(name) > TASK_LONGEST_NAME)
        return "a test's name must be usable as one folder's name: not empty, \".\" or \"..\", "
               "without / or \\, and at most " G_STRINGIFY(TASK_LONGEST_NAME) " bytes";
    return NULL;
}

static bool check_test(const char *file, const char *where, const cJSON *test,
                       const char *const *keys, GError **error)
{
    if (!cJSON_IsObject(test))
        return task_refuse(file, where, error, "a test must be an object, { ... }");
    if (!check_keys(file, where, test, TEST_KEYS, error) ||
        !check_keys(file, where, test, keys, error))
        return false;
    const char *flaw = name_flaw(json_text(test, "name"));
    if (flaw)
        return task_refuse(file, where, error, "%s", flaw);
    if (!json_get(test, "expected"))
        return task_refuse(file, where, error, "\"expected\" is missing; give true or false");
    for (const char *const *key = TEST_KEYS + 1; *key; key++)
        if (json_get(test, *key) && !cJSON_IsBool(json_get(test, *key)))
            return task_refuse(file, where, error, "\"%s\" must be true or false, without quotes",
                               *key);
    return true;
}

bool task_read_tests(const char *file, const cJSON *task, const char *const *task_keys,
                     const char *const *test_keys, Plan *plan, GError **error)
{
    const cJSON *tests = json_get(task, "tests");
    if (!check_keys(file, "", task, TASK_KEYS, error) ||
        !check_keys(file, "", task, task_keys, error) ||
        !check_places(file, "", task, task_keys, test_keys, error))
        return false;
    if (plan->may_be_empty ? tests && !cJSON_IsArray(tests)
                           : !cJSON_IsArray(tests) || !json_first(tests))
        return task_refuse(file, "tests", error, "must be a list of at least one test");
    if (cJSON_GetArraySize(tests) > TASK_MAX_TESTS)
        return fault_in(error, FAULT_LIMIT, file, "tests: more than the limit of %d",
                        TASK_MAX_TESTS);

    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    json_each (source, tests) {
        char where[32];
        g_snprintf(where, sizeof where, "tests[%u]", g_hash_table_size(names));
        if (!check_test(file, where, source, test_keys, error) ||
            !check_places(file, where, source, test_keys, task_keys, error))
            return false;
        Test *test = plan_add_test(plan, json_text(source, "name"), json_flag(source, "expected"));
        test->source = source;
        if (!g_hash_table_add(names, test->name))
            return task_refuse(file, where, error, "duplicate test name \"%s\"", test->name);
    }
    if (json_text(task, "title"))
        json_set_text(plan->info, "title", json_text(task, "title"));
    return true;
}

char *task_named_file(const Job *job, const char *where, const char *name, GError **error)
{
    g_autofree char *path = name ? path_resolve(job->entry, name) : NULL;
    if (!name)
        task_refuse(job->entry, where, error, "must be a file's path, a string");
    else if (!path)
        task_refuse(job->entry, where, error, "\"%s\" leaves the submitted folder", name);
    else if (job_file(job, path, error))
        return g_steal_pointer(&path);
    else
        fault_nest(error, job->entry, where);
    return NULL;
}

char *task_model_path(const Job *job, GError **error)
{
    return job->task ? task_named_file(job, "model", json_text(job->task, "model"), error)
                     : g_strdup(job->entry);
}

bool task_model_is(const Job *job, Language language)
{
    const char *path = job->task ? json_text(job->task, "model") : job->entry;
    return path && format_is(path, language);
}
