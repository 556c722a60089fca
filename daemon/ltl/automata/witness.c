#include "ltl/automata/witness.h"

#include "ltl/automata/cycles.h"
#include "ltl/automata/tableau.h"

#define FIRST_ROUND_STATES 16

/* The guards along a shortest path of at least one edge from START to GOAL, which exists. */
static GArray *shortest_path(const LtlBuchi *buchi, unsigned start, unsigned goal)
{
    /* An edge back to the state that first reached each state; BDD_FALSE while none has. */
    g_autofree LtlEdge *back = g_new0(LtlEdge, buchi->state_count);
    g_autofree unsigned *queue = g_new0(unsigned, buchi->state_count + 1);
    queue[0] = start;
    for (unsigned head = 0, tail = 1; back[goal].guard == BDD_FALSE; head++) {
        unsigned state = queue[head];
        for (const LtlEdge *edge = edges_begin(buchi, state); edge < edges_end(buchi, state);
             edge++) {
            if (back[edge->target].guard == BDD_FALSE) {
                back[edge->target] = (LtlEdge){state, edge->guard};
                queue[tail++] = edge->target;
            }
        }
    }
    GArray *guards = g_array_new(false, false, sizeof(Bdd));
    unsigned state = goal;
    do {
        g_array_prepend_val(guards, back[state].guard);
        state = back[state].target;
    } while (state != start);
    return guards;
}

static LtlLasso *lasso_through(const LtlBuchi *buchi, unsigned recurrent, unsigned atoms)
{
    g_autoptr(GArray) prefix = shortest_path(buchi, 0, recurrent);
    g_autoptr(GArray) loop = shortest_path(buchi, recurrent, recurrent);
    LtlLasso *lasso = ltl_lasso_new(atoms, prefix->len, loop->len);
    g_array_append_vals(prefix, loop->data, loop->len);
    for (unsigned t = 0; t < prefix->len; t++)
        alphabet_pick(buchi->alphabet, g_array_index(prefix, Bdd, t), lasso, t);
    return lasso;
}

/* States are numbered breadth first, so the first recurrent one is the nearest. */
static LtlLasso *accepted_lasso(const LtlBuchi *buchi, unsigned atoms)
{
    g_autofree Fate *fates = cycles_find(buchi);
    for (unsigned state = 0; state < buchi->state_count; state++)
        if (fates[state].recurrent)
            return lasso_through(buchi, state, atoms);
    return NULL;
}

/* Looks after each doubling of the explored part, which finds most witnesses long before the
 * automaton is whole. */
LtlLasso *witness_find(const Ltl *formula, Meter *meter)
{
    size_t memory_before = meter->memory;
    LtlAlphabet *alphabet = alphabet_new(ALPHABET_EXACT, meter);
    Tableau tableau;
    tableau_init(&tableau, alphabet, formula, NULL, 0);
    LtlLasso *witness = NULL;
    bool whole = false;
    for (unsigned limit = FIRST_ROUND_STATES; !witness && !whole; limit *= 2) {
        whole = tableau_explore(&tableau, limit);
        if (meter->stopped)
            break;
        LtlBuchi buchi = tableau_view(&tableau);
        witness = accepted_lasso(&buchi, ltl_atom_count(formula->pool));
    }
    tableau_clear(&tableau);
    alphabet_free(alphabet);
    meter->memory = memory_before;
    return witness;
}
