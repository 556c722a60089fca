#include "report/run_text.h"

#include "report/diagnostics_text.h"
#include "report/evidence_text.h"
#include "report/shared_notes.h"
#include "report/sweep_text.h"
#include "spind/text.h"

#define INDENT "       "
#define BRIEF_NOTES 3
#define MOST_LEFT_OUT 10

Style run_text_status_style(const char *status)
{
    return g_strcmp0(status, "PASS") == 0 ? GREEN : g_strcmp0(status, "FAIL") == 0 ? RED : YELLOW;
}

static bool passed(const cJSON *result)
{
    return json_is(result, "status", "PASS");
}

bool run_text_needs_evidence(const RunView *view, const cJSON *result)
{
    return !passed(result) || run_view_may_have_remarks(view, result);
}

static void add_field(Page *page, const char *label, const char *text)
{
    if (!text)
        return;
    g_autofree char *line = text_excerpt(text, 2000);
    page_add(page, DIM, INDENT "%-9s", label);
    page_line(page, PLAIN, "%s", line);
}

static void add_status(Page *page, const char *status, const char *name)
{
    page_add_cell(page, run_text_status_style(status), status, sizeof INDENT - 1);
    page_add(page, BOLD, "%s", name);
}

static bool is_own(const cJSON *note, const SharedNotes *shared)
{
    return cJSON_IsString(note) && !shared_notes_include(shared, note->valuestring);
}

static void add_notes(Page *page, const cJSON *evidence, const SharedNotes *shared,
                      const char *test, int most)
{
    int shown = 0, count = 0;
    json_each (note, json_get(evidence, "notes"))
        count += is_own(note, shared);
    json_each (note, json_get(evidence, "notes")) {
        if (!is_own(note, shared))
            continue;
        if (shown++ == most && count > most + 1) {
            page_line(page, DIM, INDENT "%s: %d more notes", test, count - most);
            return;
        }
        page_line(page, DIM, INDENT "%s%s%s", test ? test : "", test ? ": " : "",
                  note->valuestring);
    }
}

static const char *property_text(const cJSON *info, const cJSON *evidence, const char *key)
{
    return json_text(evidence, key) ? json_text(evidence, key) : json_text(info, key);
}

/* The detail is the headline of the first. Warnings are among the notes. */
static void add_errors(Page *page, const cJSON *evidence)
{
    bool first = true;
    json_each (diagnostic, json_get(evidence, "diagnostics"))
        if (json_is(diagnostic, "severity", "error")) {
            diagnostic_text(page, diagnostic, INDENT, !first);
            first = false;
        }
}

static void add_verdict(Page *page, const cJSON *info, const cJSON *result,
                        const SharedNotes *shared)
{
    const cJSON *evidence = json_get(result, "evidence");
    const char *kind = json_text(result, "kind");
    g_autofree char *name = run_view_name_of(result);
    add_status(page, json_text(result, "status"), name);
    if (json_is(result, "status", "ERROR"))
        page_line(page, PLAIN, "  (%s)", json_text_or_empty(result, "kind"));
    else
        page_line(page, PLAIN, "  expected %s, actual %s%s%s%s",
                  json_flag(result, "expected") ? "true" : "false",
                  json_flag(result, "actual") ? "true" : "false", kind ? " (" : "",
                  kind ? kind : "", kind ? ")" : "");
    page_line(page, PLAIN, INDENT "%s", json_text(result, "detail"));
    add_errors(page, evidence);
    add_field(page, "formula", property_text(info, evidence, "formula"));
    add_field(page, "read as", property_text(info, evidence, "reading"));
    add_field(page, "note", json_text(result, "note"));
    add_notes(page, evidence, shared, NULL, G_MAXINT - 1);
}

static void add_way_to_more(Page *page, const RunView *view, const cJSON *result, const char *label)
{
    g_autofree char *name = run_view_name_of(result);
    g_autofree char *quoted = g_shell_quote(name);
    page_line(page, DIM, INDENT "%s: spinctl show %" G_GINT64_FORMAT " %s", label, view->id,
              quoted);
}

static void add_brief(Page *page, const RunView *view, const cJSON *result,
                      const SharedNotes *shared)
{
    add_verdict(page, json_get(run_view_task_of(view, result), "info"), result, shared);
    if (!evidence_text(page, json_get(result, "evidence"), INDENT, false))
        add_way_to_more(page, view, result, "more");
    page_end_line(page);
}

void run_text_brief(Page *page, const RunView *view, const cJSON *result)
{
    add_brief(page, view, result, NULL);
}

static void add_whole(Page *page, const cJSON *info, const cJSON *result, bool with_evidence)
{
    if (json_text(info, "title"))
        page_line(page, BOLD, "%s", json_text(info, "title"));
    add_verdict(page, info, result, NULL);
    if (with_evidence)
        evidence_text(page, json_get(result, "evidence"), INDENT, true);
    page_end_line(page);
}

void run_text_result(Page *page, const RunView *view, const cJSON *result)
{
    add_whole(page, json_get(run_view_task_of(view, result), "info"), result, true);
}

void run_text_detailed(Page *page, const cJSON *result, bool with_evidence)
{
    add_whole(page, result, result, with_evidence);
}

/* `end` is the first result of the next task, or NULL. */
static void add_passes(Page *page, const cJSON *task, const cJSON *first, const cJSON *end,
                       const SharedNotes *shared)
{
    int passes = 0, tests = 0;
    for (const cJSON *result = first; result != end; result = result->next, tests++)
        passes += passed(result);
    if (passes == 0 && !shared_notes_exist(shared))
        return;
    add_status(page, passes ? "PASS" : "note", json_text(task, "name"));
    if (passes == 0)
        page_end_line(page);
    else if (passes < tests)
        page_line(page, DIM, "  %d of %d tests", passes, tests);
    else
        page_line(page, DIM, "  %d test%s", tests, tests == 1 ? "" : "s");
    add_field(page, "read as", json_text(json_get(task, "info"), "reading"));
    shared_notes_text(page, shared, INDENT);
    for (const cJSON *result = first; result != end; result = result->next) {
        const cJSON *evidence = passed(result) ? json_get(result, "evidence") : NULL;
        if (json_text(evidence, "reading"))
            page_line(page, DIM, INDENT "%s: read as %s", json_text(result, "test"),
                      json_text(evidence, "reading"));
        add_notes(page, evidence, shared, json_text(result, "test"), BRIEF_NOTES);
    }
}

/* In a sweep, a test that fails for one value mostly fails in the same way for the next. */
static bool repeats_failure(const RunView *view, const cJSON *result, GHashTable *seen)
{
    g_autofree char *test = sweep_test_of(view, result);
    return test && json_is(result, "status", "FAIL") &&
           !g_hash_table_add(seen, g_strjoin("/", test, json_text(result, "detail"), NULL));
}

static void add_brief_task(Page *page, const RunView *view, const cJSON *first, const cJSON *end)
{
    g_autoptr(SharedNotes) shared = shared_notes_find(first, end);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const cJSON *only_in_table = NULL;
    add_passes(page, run_view_task_of(view, first), first, end, shared);
    for (const cJSON *result = first; result != end; result = result->next)
        if (repeats_failure(view, result, seen))
            only_in_table = result;
        else if (!passed(result))
            add_brief(page, view, result, shared);
    if (sweep_text(page, view, first, end)) {
        if (only_in_table)
            add_way_to_more(page, view, only_in_table, "any row in full");
        page_end_line(page);
    }
}

static void add_full_task(Page *page, const RunView *view, const cJSON *first, const cJSON *end)
{
    const cJSON *task = run_view_task_of(view, first);
    const char *title = json_text(json_get(task, "info"), "title");
    page_line(page, BOLD, "== %s%s%s", json_text(task, "name"), title ? ": " : "",
              title ? title : "");
    if (sweep_text(page, view, first, end))
        page_end_line(page);
    for (const cJSON *result = first; result != end; result = result->next)
        run_text_brief(page, view, result);
}

/* Files that share a reason share a line. */
static void add_left_out(Page *page, const RunView *view)
{
    g_autoptr(GHashTable) shown = g_hash_table_new(g_str_hash, g_str_equal);
    json_each (first, run_view_left_out(view)) {
        const char *reason = json_text_or_empty(first, "reason");
        if (!g_hash_table_add(shown, (char *)reason))
            continue;
        int count = 0;
        page_add(page, YELLOW, "left out");
        for (const cJSON *entry = first; entry; entry = entry->next)
            if (json_is(entry, "reason", reason) && ++count <= MOST_LEFT_OUT)
                page_add(page, PLAIN, "%s %s", count > 1 ? "," : "",
                         json_text_or_empty(entry, "file"));
        if (count > MOST_LEFT_OUT)
            page_add(page, PLAIN, " and %d more, which --json lists", count - MOST_LEFT_OUT);
        page_line(page, DIM, " (%s)", reason);
    }
}

void run_text_summary(Page *page, const cJSON *summary)
{
    static const char *const COUNTS[][2] = {{"pass", "PASS"}, {"fail", "FAIL"}, {"error", "ERROR"}};
    page_add(page, BOLD, "run %" G_GINT64_FORMAT ":", json_int(summary, "run", 0));
    for (size_t i = 0; i < G_N_ELEMENTS(COUNTS); i++) {
        gint64 count = json_int(json_get(summary, "counts"), COUNTS[i][0], 0);
        page_add(page, PLAIN, "%s", i ? ", " : " ");
        page_add(page, count ? run_text_status_style(COUNTS[i][1]) : PLAIN,
                 "%" G_GINT64_FORMAT " %s", count, COUNTS[i][1]);
    }
    if (json_is(summary, "state", "cancelled"))
        page_add(page, YELLOW, " (cancelled)");
    else if (!json_is(summary, "state", "done"))
        page_add(page, DIM, " (%s, %" G_GINT64_FORMAT " jobs to go)", json_text(summary, "state"),
                 json_int(summary, "pending", 0));
    if (json_flag(json_get(summary, "options"), "direct"))
        page_add(page, DIM, " (traces decided directly, without SPIN)");
    page_end_line(page);
}

void run_text(Page *page, const RunView *view, TextDetail detail)
{
    const cJSON *first = json_first(view->results);
    json_each (result, view->results) {
        const cJSON *next = result->next;
        if (json_int(next, "task_id", 0) == json_int(result, "task_id", 0))
            continue;
        /* The summary says it once for all of them. */
        bool only_cancelled = first == result && json_is(result, "kind", "cancelled");
        if (detail == TEXT_FULL)
            add_full_task(page, view, first, next);
        else if (!only_cancelled)
            add_brief_task(page, view, first, next);
        first = next;
    }
    add_left_out(page, view);
    run_text_summary(page, view->summary);
}
