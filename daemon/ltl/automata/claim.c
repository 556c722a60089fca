/* A guard is printed from its diagram in factored form: where every path to true (or to false)
 * passes one node, the parts above and below that node are joined by && (or ||). So
 * `(a || b) && (c || d) && ...` stays as short as it was written. */
#include "ltl/claim.h"

#include "ltl/automata/alphabet.h"
#include "ltl/automata/cycles.h"
#include "ltl/syntax/promela.h"

/* spin crashes on a condition of some 180 KB. */
#define MAX_GUARD_BYTES 65536

typedef struct {
    const LtlBuchi *buchi;
    const LtlClaimStyle *style;
    GString *text;
    size_t guard_end; /* the text's length at which the present guard is too long */
    GArray *frontier; /* Bdd */
} Writer;

/* The part of a diagram from `root` down to two nodes that stand for true and false. */
typedef struct {
    Bdd root;
    Bdd yes;
    Bdd no;
} Region;

static const BddNode *node_of(const Writer *writer, Bdd bdd)
{
    return &writer->buchi->alphabet->store.nodes[bdd];
}

static void add_to_frontier(Writer *writer, Bdd bdd)
{
    for (unsigned i = 0; i < writer->frontier->len; i++)
        if (g_array_index(writer->frontier, Bdd, i) == bdd)
            return;
    g_array_append_val(writer->frontier, bdd);
}

static const BddNode *take_topmost(Writer *writer)
{
    const Bdd *nodes = &g_array_index(writer->frontier, Bdd, 0);
    unsigned top = 0;
    for (unsigned i = 1; i < writer->frontier->len; i++)
        if (node_of(writer, nodes[i])->variable < node_of(writer, nodes[top])->variable)
            top = i;
    const BddNode *node = node_of(writer, nodes[top]);
    g_array_remove_index_fast(writer->frontier, top);
    return node;
}

/* Finds the topmost node that factors the region, and whether it does so by &&. */
static bool find_cut(Writer *writer, Region region, Bdd *cut, bool *conjunction)
{
    bool met_yes = false, met_no = false;
    g_array_set_size(writer->frontier, 0);
    add_to_frontier(writer, region.root);
    do {
        const BddNode *node = take_topmost(writer);
        for (int side = 0; side < 2; side++) {
            Bdd child = side ? node->high : node->low;
            met_yes |= child == region.yes;
            met_no |= child == region.no;
            if (child != region.yes && child != region.no)
                add_to_frontier(writer, child);
        }
        if (met_yes && met_no)
            return false;
    } while (writer->frontier->len > 1);
    *cut = g_array_index(writer->frontier, Bdd, 0);
    *conjunction = met_no;
    return true;
}

static void append_literal(Writer *writer, uint32_t variable, bool negated)
{
    g_string_append_c(writer->text, '(');
    promela_append_condition(writer->text, writer->buchi->alphabet->variables->pdata[variable],
                             negated, writer->style->atoms);
    g_string_append_c(writer->text, ')');
}

static void append_region(Writer *writer, Region region);

/* A region without a cut: one literal, or a case for each value of its first variable. */
static void append_cases(Writer *writer, Region region)
{
    const BddNode *node = node_of(writer, region.root);
    if (node->low == region.no || node->high == region.no) {
        append_literal(writer, node->variable, node->high == region.no);
        return;
    }
    g_string_append_c(writer->text, '(');
    for (int negated = 0; negated < 2; negated++) {
        append_literal(writer, node->variable, negated);
        g_string_append(writer->text, " && ");
        append_region(writer, (Region){negated ? node->low : node->high, region.yes, region.no});
        g_string_append(writer->text, negated ? ")" : " || ");
    }
}

/* Appends an expression in parentheses. */
static void append_region(Writer *writer, Region region)
{
    unsigned open = 0;
    bool conjunction, previous = false;
    Bdd cut;
    while (writer->text->len <= writer->guard_end && find_cut(writer, region, &cut, &conjunction)) {
        if (!open || conjunction != previous) {
            g_string_append_c(writer->text, '(');
            open++;
        }
        previous = conjunction;
        append_region(writer, conjunction ? (Region){region.root, cut, region.no}
                                          : (Region){region.root, region.yes, cut});
        g_string_append(writer->text, conjunction ? " && " : " || ");
        region.root = cut;
    }
    if (writer->text->len <= writer->guard_end)
        append_cases(writer, region);
    while (open-- > 0)
        g_string_append_c(writer->text, ')');
}

static void append_label(Writer *writer, unsigned state)
{
    const char *prefix = writer->style->label_prefix;
    g_string_append_printf(writer->text, "%s%s%u",
                           writer->buchi->states[state].accepting ? "accept_" : "",
                           prefix ? prefix : "S", state);
}

static bool append_edge(Writer *writer, const LtlEdge *edge)
{
    g_string_append(writer->text, "    :: ");
    writer->guard_end = MIN(writer->text->len + MAX_GUARD_BYTES, PROMELA_MAX_BYTES);
    if (edge->guard == BDD_TRUE)
        g_string_append(writer->text, "(1)");
    else
        append_region(writer, (Region){edge->guard, BDD_TRUE, BDD_FALSE});
    if (writer->text->len > writer->guard_end)
        return false;
    g_string_append(writer->text, " -> goto ");
    append_label(writer, edge->target);
    g_string_append_c(writer->text, '\n');
    return true;
}

/* pan tries the options in order, so the way to the sink comes first. */
static bool append_state(Writer *writer, unsigned state)
{
    const LtlBuchi *buchi = writer->buchi;
    append_label(writer, state);
    if (!buchi->states[state].edge_count) {
        g_string_append(writer->text, ":\n    false;\n");
        return true;
    }
    g_string_append(writer->text, ":\n    if\n");
    for (int to_sink = 1; to_sink >= 0; to_sink--)
        for (const LtlEdge *edge = edges_begin(buchi, state); edge < edges_end(buchi, state);
             edge++)
            if (buchi->states[edge->target].sink == to_sink && !append_edge(writer, edge))
                return false;
    g_string_append(writer->text, "    fi;\n");
    return true;
}

char *ltl_claim(const LtlBuchi *buchi, const LtlClaimStyle *style, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GArray) frontier = g_array_new(false, false, sizeof(Bdd));
    Writer writer = {.buchi = buchi, .style = style, .text = text, .frontier = frontier};
    g_string_printf(text, "never %s%s{\n", style->name ? style->name : "", style->name ? " " : "");
    for (unsigned state = 0; state < buchi->state_count; state++) {
        if (!buchi->states[state].sink && !append_state(&writer, state)) {
            fault(error, FAULT_LIMIT,
                  "the formula's never claim is too large for SPIN; split the formula");
            return NULL;
        }
    }
    /* Reduction leaves at most one sink. */
    for (unsigned state = 0; state < buchi->state_count; state++) {
        if (buchi->states[state].sink) {
            append_label(&writer, state);
            g_string_append(text, ":\n    skip\n");
        }
    }
    g_string_append(text, "}\n");
    return g_string_free(g_steal_pointer(&text), false);
}
