#include "gradebook/gradebook.h"

#include "gradebook/attention.h"
#include "spind/fault.h"

#include <math.h>

bool gradebook_is_graded(const RunView *view)
{
    return json_flag(view->summary, "graded");
}

/* A reply to `marks` is a gradebook with a page of the students. */
static cJSON *fetch_page(const RunView *view, const char *student, BookDepth depth, int from,
                         GError **error)
{
    g_autoptr(Message) request = run_view_request(view, "marks");
    json_set_number(request->head, "from", from);
    json_set_text(request->head, "student", student);
    json_set_flag(request->head, "explained", depth == BOOK_EXPLAINED);
    json_set_flag(request->head, "disclosed", depth == BOOK_DISCLOSED);
    g_autoptr(Message) reply = client_call(view->client, request, error);
    return reply ? cJSON_DetachItemFromObjectCaseSensitive(reply->head, "gradebook") : NULL;
}

cJSON *gradebook_load(const RunView *view, const char *student, BookDepth depth, GError **error)
{
    g_autoptr(cJSON) book = fetch_page(view, student, depth, 0, error);
    cJSON *students = json_get(book, "students");
    if (book && student && !json_first(students)) {
        fault(error, FAULT_INPUT, "run %" G_GINT64_FORMAT " has no student \"%s\"", view->id,
              student);
        return NULL;
    }
    for (int from = cJSON_GetArraySize(students), count = from; count && !student; from += count) {
        g_autoptr(cJSON) page = fetch_page(view, NULL, depth, from, error);
        if (!page)
            return NULL;
        count = cJSON_GetArraySize(json_get(page, "students"));
        json_move_items(json_get(page, "students"), students);
    }
    if (book && depth != BOOK_DISCLOSED)
        json_set(book, "attention", attention_list(book));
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
