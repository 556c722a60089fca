#include "report/run_diff.h"

#include "spind/fault.h"

const char *const CHANGE_KEYS[UNCHANGED] = {"broken", "fixed", "changed", "added", "removed"};

static bool same(const cJSON *a, const cJSON *b, const char *key)
{
    return cJSON_Compare(json_get(a, key), json_get(b, key), true);
}

static Change classify(const cJSON *before, const cJSON *after)
{
    if (!before || !after)
        return before ? REMOVED : ADDED;
    if (json_is(before, "status", "PASS") != json_is(after, "status", "PASS"))
        return json_is(before, "status", "PASS") ? BROKEN : FIXED;
    return same(before, after, "status") && same(before, after, "actual") &&
                   same(before, after, "kind")
               ? UNCHANGED
               : CHANGED;
}

static void note(cJSON *diff, const cJSON *named, const cJSON *before, const cJSON *after)
{
    Change change = classify(before, after);
    if (change == UNCHANGED) {
        json_set_number(diff, "unchanged", json_number(diff, "unchanged", 0) + 1);
        return;
    }
    cJSON *entry = json_append_object(json_get(diff, CHANGE_KEYS[change]));
    json_set_text(entry, "task", json_text(named, "task"));
    json_set_text(entry, "test", json_text(named, "test"));
    json_set_text(entry, "before", json_text(before, "status"));
    json_set_text(entry, "after", json_text(after, "status"));
    json_set_text(entry, "detail", json_text(after, "detail"));
}

/* One run's results. Where a file gave a single ERROR, that stands for each of its tests. */
typedef struct {
    GHashTable *tests;       /* by TASK/TEST */
    GHashTable *file_errors; /* by TASK */
    GHashTable *tasks;       /* the set of those that have tests */
} Index;

static Index index_of(const RunView *view)
{
    Index index = {g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                   g_hash_table_new(g_str_hash, g_str_equal),
                   g_hash_table_new(g_str_hash, g_str_equal)};
    json_each (result, view->results) {
        char *task = (char *)json_text_or_empty(result, "task");
        if (json_text(result, "test")) {
            g_hash_table_insert(index.tests, run_view_name_of(result), result);
            g_hash_table_add(index.tasks, task);
        } else {
            g_hash_table_insert(index.file_errors, task, result);
        }
    }
    return index;
}

static void index_clear(Index *index)
{
    g_hash_table_unref(index->tests);
    g_hash_table_unref(index->file_errors);
    g_hash_table_unref(index->tasks);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Index, index_clear)

static const cJSON *counterpart(const Index *index, const cJSON *result)
{
    g_autofree char *name = run_view_name_of(result);
    const cJSON *test = json_text(result, "test") ? g_hash_table_lookup(index->tests, name) : NULL;
    return test ? test
                : g_hash_table_lookup(index->file_errors, json_text_or_empty(result, "task"));
}

static bool stands_for_tests(const cJSON *result, const Index *other)
{
    return !json_text(result, "test") &&
           g_hash_table_contains(other->tasks, json_text_or_empty(result, "task"));
}

static cJSON *compare(const RunView *first, const RunView *second)
{
    cJSON *diff = cJSON_CreateObject();
    json_set_number(diff, "from", first->id);
    json_set_number(diff, "to", second->id);
    for (Change change = 0; change < UNCHANGED; change++)
        json_set_array(diff, CHANGE_KEYS[change]);
    json_set_number(diff, "unchanged", 0);

    g_auto(Index) earlier = index_of(first), later = index_of(second);
    json_each (after, second->results)
        if (!stands_for_tests(after, &earlier))
            note(diff, after, counterpart(&earlier, after), after);
    json_each (before, first->results) {
        const cJSON *after = counterpart(&later, before);
        if (after ? stands_for_tests(after, &earlier) : !stands_for_tests(before, &later))
            note(diff, before, before, after);
    }
    return diff;
}

static bool load(RunView *view, GError **error)
{
    return run_view_has_ended(view)
               ? run_view_load(view, error)
               : fault(error, FAULT_INPUT, "run %" G_GINT64_FORMAT " has not ended yet", view->id);
}

cJSON *run_diff(RunView *first, RunView *second, GError **error)
{
    return load(first, error) && load(second, error) ? compare(first, second) : NULL;
}
