#include "report/shared_notes.h"

#include "report/diagnostics_text.h"

#include <string.h>

#define MOST_NAMED 3

typedef struct {
    const char *text;
    const char *tests[MOST_NAMED];
    const cJSON *last_result;
    int count;
    bool explains_failure;
} Note;

struct SharedNotes {
    GPtrArray *notes; /* all of them, in order */
    GHashTable *by_text;
    int tests;
};

static bool is_shared(const Note *note)
{
    return note && note->count > 1 && !note->explains_failure;
}

static void count_note(SharedNotes *shared, const cJSON *result, const char *text)
{
    Note *note = g_hash_table_lookup(shared->by_text, text);
    if (!note) {
        note = g_memdup2(&(Note){.text = text}, sizeof(Note));
        g_ptr_array_add(shared->notes, note);
        g_hash_table_insert(shared->by_text, (char *)text, note);
    }
    if (note->last_result == result)
        return;
    note->last_result = result;
    if (note->count < MOST_NAMED)
        note->tests[note->count] = json_text_or_empty(result, "test");
    note->count++;
    note->explains_failure |=
        !json_is(result, "status", "PASS") && !note_is_warning(json_get(result, "evidence"), text);
}

SharedNotes *shared_notes_find(const cJSON *first, const cJSON *end)
{
    SharedNotes *shared = g_new0(SharedNotes, 1);
    shared->notes = g_ptr_array_new_with_free_func(g_free);
    shared->by_text = g_hash_table_new(g_str_hash, g_str_equal);
    for (const cJSON *result = first; result != end; result = result->next, shared->tests++)
        json_each (note, json_get(json_get(result, "evidence"), "notes"))
            if (cJSON_IsString(note))
                count_note(shared, result, note->valuestring);
    return shared;
}

void shared_notes_free(SharedNotes *shared)
{
    g_hash_table_unref(shared->by_text);
    g_ptr_array_unref(shared->notes);
    g_free(shared);
}

bool shared_notes_include(const SharedNotes *shared, const char *note)
{
    return shared && is_shared(g_hash_table_lookup(shared->by_text, note));
}

bool shared_notes_exist(const SharedNotes *shared)
{
    for (guint i = 0; i < shared->notes->len; i++)
        if (is_shared(shared->notes->pdata[i]))
            return true;
    return false;
}

static void add_tests(Page *page, const Note *note)
{
    for (int i = 0; i < MIN(note->count, MOST_NAMED); i++)
        page_add(page, DIM, "%s%s", i ? ", " : "", note->tests[i]);
    if (note->count > MOST_NAMED)
        page_add(page, DIM, " and %d more", note->count - MOST_NAMED);
    page_add(page, DIM, ": ");
}

void shared_notes_text(Page *page, const SharedNotes *shared, const char *indent)
{
    for (guint i = 0; i < shared->notes->len; i++) {
        const Note *note = shared->notes->pdata[i];
        if (!is_shared(note))
            continue;
        page_add(page, PLAIN, "%s", indent);
        if (note->count < shared->tests)
            add_tests(page, note);
        page_line(page, DIM, "%s", note->text);
    }
}
