#include "checkers/promela/evidence/state.h"

#include "checkers/promela/wording.h"
#include "promela/analysis/values.h"

#define GLOBALS STATE_MAX_PROCESSES
#define CHANNELS (GLOBALS + 1)

/* A variable's value, which for a `chan` is spin's number of the channel; or a channel. */
typedef struct {
    bool known;
    int number; /* of a channel: its capacity, or -1 */
    const char *content;
} Cell;

typedef struct {
    Cell *cell; /* NULL ends a step */
    Cell value;
} Change;

struct State {
    const Subject *subject;
    GHashTable *scopes[CHANNELS + 1]; /* by pid: "ADDRESS[2].f" of a variable -> Cell */
    GStringChunk *contents;
    Cell processes;
    GArray *changes; /* of Change; or NULL */
    guint repeated;
};

typedef struct {
    View view;
    const PmlExpr *bad; /* the first reference that was out of bounds */
} Reading;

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

static Cell get(const State *state, int scope, const void *root, const char *rest)
{
    g_autofree char *key = key_of(root, rest);
    const Cell *cell = state->scopes[scope] ? g_hash_table_lookup(state->scopes[scope], key) : NULL;
    return cell ? *cell : (Cell){0};
}

static void put(State *state, int scope, const void *root, const char *rest, Cell value)
{
    GHashTable **cells = &state->scopes[scope];
    *cells = *cells ? *cells : g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autofree char *key = key_of(root, rest);
    Cell *cell = g_hash_table_lookup(*cells, key);
    if (!cell)
        g_hash_table_insert(*cells, g_steal_pointer(&key), cell = g_new0(Cell, 1));
    change(state, cell, value);
}

static int scope_of(const PmlVariable *root, int pid)
{
    return root->owner ? pid : GLOBALS;
}

/* What spin calls `path`: its variable, or NULL, and in `rest` what follows the name. */
static const PmlVariable *root_at(const State *state, const char *path, char **rest)
{
    const char *local = strstr(path, "):"), *name = local ? local + 2 : path;
    int length = (int)strcspn(name, "[.");
    g_autofree char *key = g_strdup_printf("%.*s%s%.*s", local ? (int)strcspn(path, "(") : 0, path,
                                           local ? ":" : "", length, name);
    *rest = wording_restore(state->subject, name + length);
    return g_hash_table_lookup(state->subject->listing->variables, key);
}

static const PmlVariable *field_at(const PmlVariable *variable, const char *rest)
{
    while (variable && variable->type.record && (rest = strchr(rest, '.'))) {
        size_t length = strcspn(++rest, "[.");
        const PmlRecord *record = variable->type.record;
        variable = NULL;
        pml_each (field, record->fields)
            if (strncmp(field->name, rest, length) == 0 && !field->name[length])
                variable = field;
    }
    return variable;
}

static int number_of(const State *state, const char *text)
{
    const PmlConstant *constant = g_ascii_isdigit(*text) || *text == '-'
                                      ? NULL
                                      : pml_find_constant(state->subject->model, text);
    return constant ? constant->value : (int)g_ascii_strtoll(text, NULL, 10);
}

char *view_text(const PmlType *type, int value)
{
    const char *name = type ? pml_mtype_name(type->set, value) : NULL;
    return name ? g_strdup(name) : g_strdup_printf("%d", value);
}

char *state_set(State *state, int pid, const char *path, const char *printed)
{
    g_autofree char *rest = NULL, *text = wording_restore(state->subject, printed);
    const PmlVariable *root = root_at(state, path, &rest), *variable = field_at(root, rest);
    int number = number_of(state, text);
    if (root)
        put(state, scope_of(root, pid), root, rest, (Cell){true, number, NULL});
    if (root && !root->token)
        return NULL;
    /* spin shows a local of a named mtype as a number, or with a name of the plain mtype. */
    return variable && variable->type.set ? view_text(&variable->type, number)
                                          : g_steal_pointer(&text);
}

static void name_channel(State *state, int pid, const PmlVariable *root, const char *rest, int id)
{
    put(state, scope_of(root, pid), root, rest, (Cell){true, id, NULL});
    const PmlVariable *variable = field_at(root, rest);
    Cell channel = get(state, CHANNELS, GINT_TO_POINTER(id), "");
    if (variable && variable->channel && !variable->written)
        channel.number = variable->channel->capacity;
    else if (!channel.known)
        channel.number = -1;
    channel.known = true;
    put(state, CHANNELS, GINT_TO_POINTER(id), "", channel);
}

void state_set_channel(State *state, int pid, const char *path, int id, const char *content)
{
    g_autofree char *rest = NULL;
    const PmlVariable *root = root_at(state, path, &rest);
    /* A field is listed without its structure, so it could pass for another variable. */
    if (root && root->type.base == PML_CHAN)
        name_channel(state, pid, root, rest, id);
    Cell channel = get(state, CHANNELS, GINT_TO_POINTER(id), "");
    put(state, CHANNELS, GINT_TO_POINTER(id), "",
        (Cell){true, channel.known ? channel.number : -1,
               g_string_chunk_insert_const(state->contents, content)});
}

static bool read_value(const PmlExpr *expr, void *data, int *value);

/* Appends what follows the variable's name, as "[2].f". */
static bool append_rest(Reading *reading, const PmlExpr *reference, GString *rest)
{
    bool known = true;
    if (reference->kind == PML_FIELD) {
        known = append_rest(reading, pml_operand(reference, 0), rest);
        g_string_append_printf(rest, ".%s", reference->variable->name);
    }
    int index = 0, length = reference->variable->length;
    if (pml_index(reference) && !pml_evaluate(pml_index(reference), read_value, reading, &index)) {
        g_string_append(rest, "[...]");
        return false;
    }
    if (length)
        g_string_append_printf(rest, "[%d]", index);
    bool fits = index >= 0 && index < MAX(length, 1);
    if (!fits && !reading->bad)
        reading->bad = reference;
    return known && fits;
}

static Cell read_cell(Reading *reading, const PmlExpr *reference)
{
    g_autoptr(GString) rest = g_string_new(NULL);
    const PmlVariable *root = pml_root(reference);
    return append_rest(reading, reference, rest)
               ? get(reading->view.state, scope_of(root, reading->view.pid), root, rest->str)
               : (Cell){0};
}

void state_bind_channel(State *state, int pid, const PmlExpr *reference, int id)
{
    g_autoptr(GString) rest = g_string_new(NULL);
    if (pml_is_reference(reference) && append_rest(&(Reading){{state, pid}, NULL}, reference, rest))
        name_channel(state, pid, pml_root(reference), rest->str, id);
}

/* spin lists no rendezvous channel, and no other until it is first used. */
static Queue read_queue(Reading *reading, const PmlExpr *reference)
{
    Queue queue = {NULL, 0, -1};
    if (!pml_is_reference(reference))
        return queue;
    Cell id = read_cell(reading, reference);
    Cell channel =
        id.known ? get(reading->view.state, CHANNELS, GINT_TO_POINTER(id.number), "") : (Cell){0};
    const PmlChannel *declared = pml_known_channel(reference);
    queue.capacity = declared ? declared->capacity : channel.known ? channel.number : -1;
    queue.content = channel.content;
    if (!queue.content && (!queue.capacity || (declared && reference->kind != PML_FIELD)))
        queue.content = "";
    for (const char *at = queue.content; at && *at; at++)
        queue.length += *at == '[';
    return queue;
}

static bool read_probe(Reading *reading, const PmlExpr *probe, int *value)
{
    Queue queue = read_queue(reading, pml_operand(probe, 0));
    bool of_room = strstr(probe->op, "full"), denied = *probe->op == 'n';
    *value = pml_is_op(probe, "len") ? queue.length
                                     : (queue.length == (of_room ? queue.capacity : 0)) != denied;
    return queue.content && (!of_room || queue.capacity > 0);
}

static bool read_message(Reading *reading, const PmlExprs *operands, const char *message,
                         int *value)
{
    g_autofree char *text = g_strndup(message, strcspn(message, "]"));
    g_auto(GStrv) fields = g_strsplit(text, ",", -1);
    gint64 position = 0, count = g_strv_length(fields);
    *value = true;
    for (unsigned i = 1; i < operands->count;
         position += pml_count_scalars(operands->at + i++, 1)) {
        const PmlExpr *field = operands->at[i];
        int wanted;
        if (pml_is_reference(field) || pml_is_op(field, "_"))
            continue;
        if (position >= count || !pml_evaluate(field, read_value, reading, &wanted))
            return false;
        *value &= wanted == number_of(reading->view.state, fields[position]);
    }
    return true;
}

static bool read_match(Reading *reading, const char *op, const PmlExprs *operands, int *value)
{
    Queue queue = read_queue(reading, operands->at[0]);
    bool anywhere = g_str_has_prefix(op, "??");
    *value = false;
    for (const char *at = queue.content; at && !*value && (at = strchr(at, '['));) {
        if (!read_message(reading, operands, ++at, value))
            return false;
        at = anywhere ? at : NULL;
    }
    return queue.content && queue.capacity != 0;
}

static bool read_value(const PmlExpr *expr, void *data, int *value)
{
    Reading *reading = data;
    if (pml_is_reference(expr)) {
        Cell cell = read_cell(reading, expr);
        *value = cell.number;
        return cell.known;
    }
    if (expr->kind == PML_POLL)
        return read_match(reading, expr->op, &expr->operands, value);
    if (pml_is_probe(expr) || pml_is_op(expr, "len"))
        return read_probe(reading, expr, value);
    if (pml_is_op(expr, "eval"))
        return pml_evaluate(pml_operand(expr, 0), read_value, data, value);
    for (unsigned i = 0; expr->kind == PML_RUN && i < expr->operands.count; i++)
        pml_evaluate(pml_operand(expr, i), read_value, data, value);
    *value = pml_is_op(expr, "_pid") ? reading->view.pid : state_processes(reading->view.state);
    return pml_is_op(expr, "_pid") || pml_is_op(expr, "_nr_pr");
}

bool view_evaluate(View view, const PmlExpr *expr, int *value)
{
    return pml_evaluate(expr, read_value, &(Reading){view, NULL}, value);
}

const PmlExpr *view_bad_index(View view, const PmlExpr *expr)
{
    Reading reading = {view, NULL};
    int unused;
    pml_evaluate(expr, read_value, &reading, &unused);
    return reading.bad;
}

char *view_name(View view, const PmlExpr *reference)
{
    GString *name = g_string_new(pml_root(reference)->name);
    append_rest(&(Reading){view, NULL}, reference, name);
    return g_string_free(name, false);
}

Queue view_queue(View view, const PmlExpr *reference)
{
    return read_queue(&(Reading){view, NULL}, reference);
}

bool view_matches(View view, const char *op, const PmlExprs *operands, int *value)
{
    return read_match(&(Reading){view, NULL}, op, operands, value);
}

typedef struct {
    State *state;
    int pid;
    const PmlVariable *root;
    View parent;
    const PmlExpr *argument; /* or NULL */
    StateVisit *visit;
    void *data;
} Birth;

static Cell first_value(const Birth *birth, const PmlVariable *variable, int index,
                        const char *rest)
{
    const PmlExpr *given = birth->argument;
    if (given && birth->root->type.record) {
        g_autoptr(GString) from = g_string_new(NULL);
        const PmlVariable *root = pml_root(given);
        append_rest(&(Reading){birth->parent, NULL}, given, from);
        g_string_append(from, rest);
        return get(birth->state, scope_of(root, birth->parent.pid), root, from->str);
    }
    View view = given ? birth->parent : (View){birth->state, birth->pid};
    if (!given && (!birth->root->late || variable != birth->root))
        given = pml_initialiser(variable, index);
    Cell cell = {.known = variable->type.base != PML_CHAN};
    if (given)
        cell.known = view_evaluate(view, given, &cell.number);
    if (variable->type.base != PML_CHAN)
        cell.number = pml_cut(&variable->type, cell.number);
    return cell;
}

static void give_birth(const Birth *birth, const PmlVariable *variable, const char *outer)
{
    for (int index = 0; index < MAX(variable->length, 1); index++) {
        g_autofree char *rest =
            variable->length ? g_strdup_printf("%s[%d]", outer, index) : g_strdup(outer);
        if (variable->type.record) {
            pml_each (field, variable->type.record->fields) {
                g_autofree char *inner = g_strconcat(rest, ".", field->name, NULL);
                give_birth(birth, field, inner);
            }
            continue;
        }
        Cell cell = first_value(birth, variable, index, rest);
        put(birth->state, birth->pid, birth->root, rest, cell);
        if (!cell.known || variable->type.base == PML_CHAN)
            continue;
        g_autofree char *name = g_strdup_printf("%s(%d):%s%s", birth->root->owner->name, birth->pid,
                                                birth->root->name, rest);
        g_autofree char *text = view_text(&variable->type, cell.number);
        birth->visit(name, text, birth->data);
    }
}

void state_start(State *state, int parent, const PmlExpr *run, StateVisit *visit, void *data)
{
    int pid = state_processes(state);
    if (pid >= STATE_MAX_PROCESSES)
        return;
    const PmlVariables *variables = &run->process->variables;
    for (unsigned i = 0; i < variables->count; i++) {
        const PmlVariable *variable = variables->at[i];
        bool given = variable->parameter && i < run->operands.count;
        give_birth(&(Birth){state,
                            pid,
                            variable,
                            {state, parent},
                            given ? pml_operand(run, i) : NULL,
                            visit,
                            data},
                   variable, "");
    }
    state_set_processes(state, pid + 1);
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
