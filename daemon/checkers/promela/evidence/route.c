#include "checkers/promela/evidence/route.h"

#include "promela/analysis/values.h"

static bool is_skip(const PmlStmt *stmt)
{
    int value;
    return stmt->kind == PML_CONDITION && pml_constant(pml_operand(stmt, 0), &value) && value;
}

/* What a plain model has for some properties and not for others. */
static bool depends_on_property(const PmlStmt *stmt)
{
    const PmlExpr *target = stmt->kind == PML_ASSIGN ? pml_operand(stmt, 0) : NULL;
    return stmt->aside && (is_skip(stmt) || (target && pml_is_reference(target) &&
                                             !pml_root(target)->token && !pml_root(target)->owner));
}

Numbering numbering_new(const Subject *subject)
{
    Numbering numbering = {subject, g_array_new(false, false, sizeof(guint)), g_ptr_array_new()};
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    g_ptr_array_add(numbering.statements, NULL);
    for (guint i = 0; i <= subject->listing->lines->len; i++) {
        const PmlLine *line = pml_line(subject->listing, i);
        const PmlStmt *stmt = line->d_step ? line->d_step : line->stmt;
        bool counts = stmt && line->process->kind < PML_NEVER &&
                      (line->d_step || (!pml_is_compound(stmt) && !depends_on_property(stmt)));
        if (counts && !g_hash_table_contains(known, stmt)) {
            g_hash_table_insert(known, (void *)stmt, GUINT_TO_POINTER(numbering.statements->len));
            g_ptr_array_add(numbering.statements, (void *)stmt);
        }
        guint number =
            counts ? GPOINTER_TO_UINT(g_hash_table_lookup(known, stmt)) : ROUTE_OWN_NUMBERS + i;
        g_array_append_val(numbering.numbers, number);
    }
    return numbering;
}

void numbering_clear(Numbering *numbering)
{
    g_clear_pointer(&numbering->numbers, g_array_unref);
    g_clear_pointer(&numbering->statements, g_ptr_array_unref);
}

guint numbering_of_line(const Numbering *numbering, guint64 line)
{
    return g_array_index(numbering->numbers, guint, line < numbering->numbers->len ? line : 0);
}

bool numbering_is_optional(const Numbering *numbering, guint number)
{
    if (number >= numbering->statements->len)
        return number >= ROUTE_OWN_NUMBERS;
    const PmlStmt *stmt = numbering->statements->pdata[number];
    return stmt && (stmt->kind == PML_GOTO || stmt->kind == PML_BREAK || is_skip(stmt));
}

RouteWriter route_writer_new(const Subject *subject)
{
    return (RouteWriter){numbering_new(subject), g_string_new(NULL), 0, 0};
}

void route_writer_clear(RouteWriter *writer)
{
    numbering_clear(&writer->numbering);
    g_string_free(writer->text, true);
}

/* The statements of a d_step have one number, and spin counts them as one. */
void route_write_step(RouteWriter *writer, int pid, guint64 line, gint64 depth, bool shown)
{
    guint number = numbering_of_line(&writer->numbering, line);
    bool is_move = (number != writer->number || depth != writer->depth) &&
                   (number < ROUTE_OWN_NUMBERS || writer->numbering.subject->property.simulated);
    writer->number = number;
    writer->depth = depth;
    if (is_move)
        g_string_append_printf(writer->text, " %s%d.%u", shown ? "" : "+", pid, number);
    else if (shown)
        g_string_append(writer->text, " -");
}

void route_write_end(RouteWriter *writer, int pid)
{
    g_string_append_printf(writer->text, " +%d.0", pid);
}

static bool read_move(const char *word, RouteMove *move)
{
    g_auto(GStrv) parts = g_strsplit(word, ".", 2);
    guint64 pid, number;
    if (g_strv_length(parts) != 2 ||
        !g_ascii_string_to_unsigned(parts[0], 10, 0, G_MAXUINT8, &pid, NULL) ||
        !g_ascii_string_to_unsigned(parts[1], 10, 0, G_MAXINT32, &number, NULL))
        return false;
    *move = (RouteMove){(guint)pid, (guint)number};
    return true;
}

GArray *route_read(const char *route, gint64 steps, GError **error)
{
    g_autoptr(GArray) moves = g_array_new(false, false, sizeof(RouteMove));
    g_autofree char *copy = g_strdup(route);
    guint whole = 0; /* the moves before the last step that was one */
    RouteMove move = {0};
    for (char *rest = copy, *word; (word = strsep(&rest, " "));) {
        bool is_step = *word != '+', is_move = strcmp(word, "-") != 0;
        guint mover = move.pid;
        if (!*word)
            continue;
        if (is_move && !read_move(word + !is_step, &move)) {
            fault(error, FAULT_INPUT, "\"%.40s\" is no step of a route", word);
            return NULL;
        }
        if (steps == 0 && !is_move)
            g_array_set_size(moves, whole);
        if (steps == 0 && (is_step || move.pid != mover || !move.number))
            break;
        steps -= is_step;
        whole = is_step && is_move ? moves->len : whole;
        if (is_move)
            g_array_append_val(moves, move);
    }
    return g_steal_pointer(&moves);
}
