#include "checkers/promela/evidence/state.h"

typedef struct {
    Cell *cell; /* NULL ends a step */
    Cell value;
} Change;

struct State {
    const Subject *subject;
    GHashTable *scopes[STATE_CHANNELS + 1]; /* "ADDRESS[2].f" -> Cell */
    GStringChunk *contents;
    Cell processes;
    GArray *changes; /* of Change; or NULL */
    guint repeated;
};

State *state_new(const Subject *subject)
{
    State *state = g_new0(State, 1);
    state->subject = subject;
    state->contents = g_string_chunk_new(1024);
    return state;
}

void state_free(State *state)
{
    for (size_t i = 0; i < G_N_ELEMENTS(state->scopes); i++)
        g_clear_pointer(&state->scopes[i], g_hash_table_unref);
    g_clear_pointer(&state->changes, g_array_unref);
    g_string_chunk_free(state->contents);
    g_free(state);
}

const Subject *state_subject(const State *state)
{
    return state->subject;
}

static void change(State *state, Cell *cell, Cell value)
{
    if (state->changes && (cell->known != value.known || cell->number != value.number ||
                           cell->content != value.content))
        g_array_append_val(state->changes, ((Change){cell, value}));
    *cell = value;
}

static char *key_of(const void *root, const char *rest)
{
    return g_strdup_printf("%p%s", root, rest);
}

Cell state_get(const State *state, int scope, const void *root, const char *rest)
{
    g_autofree char *key = key_of(root, rest);
    const Cell *cell = state->scopes[scope] ? g_hash_table_lookup(state->scopes[scope], key) : NULL;
    return cell ? *cell : (Cell){0};
}

void state_put(State *state, int scope, const void *root, const char *rest, Cell value)
{
    GHashTable **cells = &state->scopes[scope];
    *cells = *cells ? *cells : g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autofree char *key = key_of(root, rest);
    Cell *cell = g_hash_table_lookup(*cells, key);
    if (!cell)
        g_hash_table_insert(*cells, g_steal_pointer(&key), cell = g_new0(Cell, 1));
    if (value.content)
        value.content = g_string_chunk_insert_const(state->contents, value.content);
    change(state, cell, value);
}

int state_scope(const PmlVariable *root, int pid)
{
    return root->owner ? pid : STATE_GLOBALS;
}

int state_processes(const State *state)
{
    return state->processes.number;
}

void state_set_processes(State *state, int count)
{
    change(state, &state->processes, (Cell){true, MAX(count, 0), NULL});
}

void state_keep_changes(State *state)
{
    if (!state->changes)
        state->changes = g_array_new(false, false, sizeof(Change));
}

void state_end_step(State *state)
{
    if (state->changes)
        g_array_append_val(state->changes, (Change){0});
}

bool state_repeat_step(State *state)
{
    bool any = state->changes && state->repeated < state->changes->len;
    while (any && state->repeated < state->changes->len) {
        const Change *next = &g_array_index(state->changes, Change, state->repeated++);
        if (!next->cell)
            break;
        *next->cell = next->value;
    }
    return any;
}
