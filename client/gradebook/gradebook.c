#include "gradebook/gradebook.h"

#include "gradebook/changes.h"
#include "gradebook/groups.h"
#include "spind/fault.h"

#include <math.h>

bool gradebook_is_graded(const RunView *view)
{
    return json_flag(view->summary, "graded");
}

/* A reply to `marks` is a gradebook with a page of the students. */
static cJSON *fetch_page(Client *client, gint64 run, const char *student, int from, GError **error)
{
    g_autoptr(Message) request = message_new("marks");
    json_set_number(request->head, "run", run);
    json_set_number(request->head, "from", from);
    if (student)
        json_set_text(request->head, "student", student);
    g_autoptr(Message) reply = client_call(client, request, error);
    return reply ? cJSON_DetachItemFromObjectCaseSensitive(reply->head, "gradebook") : NULL;
}

/* The earlier run is dropped page by page, so a regrade takes no more memory than a first grade. */
static bool add_changes(Client *client, cJSON *book, const char *student, GError **error)
{
    gint64 previous = json_int(book, "previous", 0);
    g_autoptr(Changes) changes = changes_begin(book);
    for (int from = 0, count = 1; previous && count; from += count) {
        g_autoptr(cJSON) page = fetch_page(client, previous, student, from, error);
        if (!page)
            return false;
        changes_compare(changes, page);
        count = cJSON_GetArraySize(json_get(page, "students"));
    }
    return true;
}

static cJSON *load(RunView *view, const char *student, GError **error)
{
    g_autoptr(cJSON) book = fetch_page(view->client, view->id, student, 0, error);
    cJSON *students = json_get(book, "students");
    for (int from = cJSON_GetArraySize(students), count = from; count; from += count) {
        g_autoptr(cJSON) page = fetch_page(view->client, view->id, student, from, error);
        if (!page)
            return NULL;
        count = cJSON_GetArraySize(json_get(page, "students"));
        json_move_items(json_get(page, "students"), students);
    }
    return book && add_changes(view->client, book, student, error) ? g_steal_pointer(&book) : NULL;
}

cJSON *gradebook_load(RunView *view, GError **error)
{
    g_autoptr(cJSON) book = load(view, NULL, error);
    return book && groups_add(view->client, book, error) ? g_steal_pointer(&book) : NULL;
}

cJSON *gradebook_load_student(RunView *view, const char *student, GError **error)
{
    g_autoptr(cJSON) book = load(view, student, error);
    if (book && !json_first(json_get(book, "students"))) {
        fault(error, FAULT_INPUT, "run %" G_GINT64_FORMAT " has no student \"%s\"", view->id,
              student);
        return NULL;
    }
    return g_steal_pointer(&book);
}

char *gradebook_score_text(const cJSON *score)
{
    return cJSON_IsNumber(score) ? g_strdup_printf("%.10g", round(score->valuedouble * 100) / 100)
                                 : g_strdup("?");
}

static void append_states(GString *text, const cJSON *states)
{
    json_each (state, states) {
        const char *separator = "";
        g_string_append_c(text, '{');
        json_each (value, state)
            if (value->valueint) {
                g_string_append_printf(text, "%s%s", separator, value->string);
                separator = ", ";
            }
        g_string_append(text, "} ");
    }
}

char *gradebook_witness_text(const cJSON *witness)
{
    GString *text = g_string_new(NULL);
    append_states(text, json_get(witness, "prefix"));
    g_string_append(text, "then ");
    append_states(text, json_get(witness, "loop"));
    g_string_append(text, "for ever");
    return g_string_free(text, false);
}
