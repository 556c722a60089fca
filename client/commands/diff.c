/* spinctl diff */
#include "commands/outcome.h"
#include "report/run_text.h"

#include <string.h>

typedef enum { BROKEN, FIXED, CHANGED, ADDED, REMOVED, UNCHANGED } Change;

static const struct {
    const char *key, *heading;
} CHANGES[UNCHANGED] = {
    {"broken", "Began to fail"},
    {"fixed", "Fixed"},
    {"changed", "Changed otherwise"},
    {"added", "New"},
    {"removed", "Gone"},
};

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
    cJSON *entry = json_append_object(json_get(diff, CHANGES[change].key));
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
        json_set_array(diff, CHANGES[change].key);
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

static void add_entry(Page *page, const cJSON *entry)
{
    const char *before = json_text(entry, "before"), *after = json_text(entry, "after");
    g_autofree char *name = run_view_name_of(entry);
    page_add(page, run_text_status_style(before), "  %-5s", before ? before : "");
    page_add(page, DIM, " -> ");
    page_add(page, run_text_status_style(after), "%-7s", after ? after : "");
    page_line(page, PLAIN, "%s", name);
    if (after && strcmp(after, "PASS") != 0)
        page_line(page, DIM, "%18s%s", "", json_text_or_empty(entry, "detail"));
}

static void print(const cJSON *diff)
{
    g_auto(Page) page = page_for_stdout();
    for (Change change = 0; change < UNCHANGED; change++) {
        const cJSON *entries = json_get(diff, CHANGES[change].key);
        if (json_first(entries))
            page_line(&page, BOLD, "%s:", CHANGES[change].heading);
        json_each (entry, entries)
            add_entry(&page, entry);
    }
    page_add(&page, BOLD, "run %.0f -> run %.0f: ", json_number(diff, "from", 0),
             json_number(diff, "to", 0));
    for (Change change = 0; change < UNCHANGED; change++)
        page_add(&page, PLAIN, "%d %s, ", cJSON_GetArraySize(json_get(diff, CHANGES[change].key)),
                 CHANGES[change].key);
    page_line(&page, PLAIN, "%.0f unchanged", json_number(diff, "unchanged", 0));
    page_print(&page);
}

static RunView *load(Cli *cli, const char *argument, GError **error)
{
    g_autoptr(RunView) view = outcome_open(cli, argument, error);
    if (view && !run_view_has_ended(view))
        fault(error, FAULT_INPUT, "run %" G_GINT64_FORMAT " has not ended yet", view->id);
    return !*error && run_view_load(view, error) ? g_steal_pointer(&view) : NULL;
}

static int show_diff(Cli *cli, GError **error)
{
    g_autoptr(RunView) first =
        cli_parse(cli, NULL, 2, 2, error) ? load(cli, cli->args[0], error) : NULL;
    g_autoptr(RunView) second = first ? load(cli, cli->args[1], error) : NULL;
    g_autoptr(cJSON) diff = second ? compare(first, second) : NULL;
    if (diff && !cli_print_json(cli, diff))
        print(diff);
    return EXIT_SUCCESS;
}

const Command command_diff = {
    "diff",
    "RUN RUN",
    "Show what began to fail and what was fixed, from one run to another",
    "  spinctl diff 7 last\n",
    show_diff,
};
