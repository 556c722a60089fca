#include "report/evidence/steps.h"

#include "spind/text.h"

#define LONGEST_NAME 60

Steps *steps_read(const cJSON *evidence)
{
    const cJSON *json = json_get(evidence, "counterexample");
    if (!cJSON_IsObject(json))
        return NULL;
    Steps *steps = g_new(Steps, 1);
    *steps = (Steps){
        .json = json,
        .items = g_ptr_array_new(),
        .names = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .cycle = json_int(json, "cycle", -1),
        .omitted_at = MAX(json_int(json_get(json, "omitted"), "at", 0), 0),
        .omitted = MAX(json_int(json_get(json, "omitted"), "count", 0), 0),
    };
    json_each (step, json_get(json, "steps"))
        g_ptr_array_add(steps->items, step);
    steps->count = steps->items->len;
    if (!steps_at(steps, steps->cycle))
        steps->cycle = -1;
    json_each (process, json_get(json, "processes")) {
        gint64 id = json_int(process, "id", 0);
        g_autofree char *name = text_excerpt(json_text_or_empty(process, "name"), LONGEST_NAME);
        g_hash_table_insert(steps->names, GSIZE_TO_POINTER(id),
                            g_strdup_printf("%s(%" G_GINT64_FORMAT ")", name, id));
    }
    return steps;
}

void steps_free(Steps *steps)
{
    g_ptr_array_unref(steps->items);
    g_hash_table_unref(steps->names);
    g_free(steps);
}

const cJSON *steps_at(const Steps *steps, gint64 index)
{
    return index >= 0 && index < steps->count ? steps->items->pdata[index] : NULL;
}

gint64 steps_number(const Steps *steps, gint64 index)
{
    return index + 1 + (index >= steps->omitted_at ? steps->omitted : 0);
}

gint64 steps_find(const Steps *steps, gint64 number)
{
    gint64 index = number - 1;
    if (index >= steps->omitted_at)
        index = MAX(index - steps->omitted, steps->omitted_at);
    return CLAMP(index, -1, steps->count - 1);
}

const char *steps_process(const Steps *steps, const cJSON *step)
{
    const char *name =
        g_hash_table_lookup(steps->names, GSIZE_TO_POINTER(json_int(step, "process", -1)));
    return name ? name : "";
}

char *steps_place(const cJSON *step)
{
    const char *file = json_text_or_empty(step, "file");
    gint64 line = json_int(step, "line", 0);
    return line > 0 ? g_strdup_printf("%s:%" G_GINT64_FORMAT, file, line) : g_strdup(file);
}

char *steps_message(const cJSON *message)
{
    return g_strconcat(json_text_or_empty(message, "channel"),
                       json_flag(message, "sent") ? "!" : "?", json_text_or_empty(message, "value"),
                       NULL);
}

static void assign(GPtrArray *state, GHashTable *places, const cJSON *changes)
{
    json_each (change, changes) {
        void *place;
        if (!change->string || !cJSON_IsString(change))
            continue;
        if (g_hash_table_lookup_extended(places, change->string, NULL, &place)) {
            state->pdata[GPOINTER_TO_UINT(place)] = change;
        } else {
            g_hash_table_insert(places, change->string, GUINT_TO_POINTER(state->len));
            g_ptr_array_add(state, change);
        }
    }
}

GPtrArray *steps_state(const Steps *steps, gint64 index)
{
    GPtrArray *state = g_ptr_array_new();
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    assign(state, places, json_get(steps->json, "initial"));
    for (gint64 i = 0; i <= index; i++)
        assign(state, places, json_get(steps_at(steps, i), "changes"));
    return state;
}
