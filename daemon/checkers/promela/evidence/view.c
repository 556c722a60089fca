#include "checkers/promela/evidence/view.h"

#include "promela/analysis/values.h"

typedef struct {
    View view;
    const PmlExpr *bad; /* the first reference that was out of bounds */
} Reading;

int view_number(const State *state, const char *text)
{
    const PmlConstant *constant = g_ascii_isdigit(*text) || *text == '-'
                                      ? NULL
                                      : pml_find_constant(state_subject(state)->model, text);
    return constant ? constant->value : (int)g_ascii_strtoll(text, NULL, 10);
}

char *view_text(const PmlType *type, int value)
{
    const char *name = type ? pml_mtype_name(type->set, value) : NULL;
    return name ? g_strdup(name) : g_strdup_printf("%d", value);
}

static bool read_value(const PmlExpr *expr, void *data, int *value);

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
               ? state_get(reading->view.state, state_scope(root, reading->view.pid), root,
                           rest->str)
               : (Cell){0};
}

/* spin lists no rendezvous channel, and no other until it is first used. */
static Queue read_queue(Reading *reading, const PmlExpr *reference)
{
    Queue queue = {NULL, 0, -1};
    if (!pml_is_reference(reference))
        return queue;
    Cell id = read_cell(reading, reference);
    Cell channel =
        id.known ? state_get(reading->view.state, STATE_CHANNELS, GINT_TO_POINTER(id.number), "")
                 : (Cell){0};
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
        *value &= wanted == view_number(reading->view.state, fields[position]);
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

bool view_append_rest(View view, const PmlExpr *reference, GString *rest)
{
    return append_rest(&(Reading){view, NULL}, reference, rest);
}

char *view_name(View view, const PmlExpr *reference)
{
    GString *name = g_string_new(pml_root(reference)->name);
    view_append_rest(view, reference, name);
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
