#include "ltl/automata/alphabet.h"

#include "ltl/operator.h"
#include "ltl/pool.h"

#define LARGEST_TRANSPARENT_CONDITION 24 /* nodes */

/* With fewer variables all letters are few anyway; with more letters they are no help. */
#define FEWEST_RESTRICTED_VARIABLES 7
#define MOST_RESTRICTING_LETTERS 256

LtlAlphabet *alphabet_new(AlphabetKind kind, Meter *meter)
{
    LtlAlphabet *alphabet = g_new(LtlAlphabet, 1);
    alphabet->kind = kind;
    bdd_init(&alphabet->store, meter);
    alphabet->variables = g_ptr_array_new();
    alphabet->known = g_hash_table_new(NULL, NULL);
    return alphabet;
}

void alphabet_free(LtlAlphabet *alphabet)
{
    bdd_clear(&alphabet->store);
    g_ptr_array_unref(alphabet->variables);
    g_hash_table_unref(alphabet->known);
    g_free(alphabet);
}

static bool is_variable(const LtlAlphabet *alphabet, const Ltl *formula)
{
    if (!formula->left)
        return formula->op == LTL_ATOM;
    return alphabet->kind == ALPHABET_OPAQUE && formula->op != LTL_NOT &&
           (formula->pool->promela || formula->size > LARGEST_TRANSPARENT_CONDITION);
}

static Bdd value_of(LtlAlphabet *alphabet, const Ltl *formula);

static Bdd compute(LtlAlphabet *alphabet, const Ltl *formula)
{
    BddStore *store = &alphabet->store;
    if (is_variable(alphabet, formula)) {
        g_ptr_array_add(alphabet->variables, (void *)formula);
        return bdd_node(store, alphabet->variables->len - 1, BDD_FALSE, BDD_TRUE);
    }
    if (!formula->left)
        return bdd_constant(store, formula->op == LTL_TRUE ? 1 : formula->value);
    Bdd (*read)(LtlAlphabet *, const Ltl *) =
        operator_is_arithmetic(formula->op) ? value_of : alphabet_guard;
    Bdd left = read(alphabet, formula->left);
    return bdd_apply(store, formula->op, left,
                     formula->right ? read(alphabet, formula->right) : left);
}

/* The operands of a transparent operator are smaller and so transparent too: the number of an
 * opaque formula, of which a variable keeps only the truth, is never asked for. */
static Bdd value_of(LtlAlphabet *alphabet, const Ltl *formula)
{
    Bdd value = GPOINTER_TO_UINT(g_hash_table_lookup(alphabet->known, formula));
    if (value)
        return value - 1;
    value = compute(alphabet, formula);
    g_hash_table_insert(alphabet->known, (void *)formula, GUINT_TO_POINTER(value + 1));
    return value;
}

Bdd alphabet_guard(LtlAlphabet *alphabet, const Ltl *condition)
{
    Bdd value = value_of(alphabet, condition);
    if (!ltl_is_numeric(condition))
        return value;
    return bdd_apply(&alphabet->store, LTL_UNEQUAL, value, BDD_FALSE);
}

static int32_t value_on(const Ltl *formula, const uint64_t *letter)
{
    if (formula->op == LTL_ATOM)
        return letter[formula->value / 64] >> (formula->value % 64) & 1;
    if (!formula->left)
        return formula->op == LTL_TRUE ? 1 : formula->value;
    int32_t left = value_on(formula->left, letter);
    return operator_apply(formula->op, left, formula->right ? value_on(formula->right, letter) : 0);
}

void alphabet_read(const LtlAlphabet *alphabet, const uint64_t *letter, bool *values)
{
    for (unsigned i = 0; i < alphabet->variables->len; i++)
        values[i] = value_on(alphabet->variables->pdata[i], letter) != 0;
}

bool alphabet_holds(const LtlAlphabet *alphabet, Bdd guard, const bool *values)
{
    while (guard > BDD_TRUE) {
        const BddNode *node = &alphabet->store.nodes[guard];
        guard = values[node->variable] ? node->high : node->low;
    }
    return guard == BDD_TRUE;
}

static Bdd exactly(LtlAlphabet *alphabet, const bool *values)
{
    Bdd guard = BDD_TRUE;
    for (unsigned i = alphabet->variables->len; i-- > 0;)
        guard = values[i] ? bdd_node(&alphabet->store, i, BDD_FALSE, guard)
                          : bdd_node(&alphabet->store, i, guard, BDD_FALSE);
    return guard;
}

Bdd alphabet_occurring(LtlAlphabet *alphabet, const LtlLasso *const *lassos, size_t count)
{
    unsigned variables = alphabet->variables->len, letters = 0;
    if (!count || variables < FEWEST_RESTRICTED_VARIABLES)
        return BDD_TRUE;
    g_autofree bool *values = g_new0(bool, variables);
    Bdd occurring = BDD_FALSE;
    for (size_t i = 0; i < count; i++) {
        for (size_t t = 0; t < lassos[i]->length; t++) {
            alphabet_read(alphabet, ltl_lasso_letter(lassos[i], t), values);
            if (!meter_work(alphabet->store.meter, variables))
                return BDD_TRUE;
            if (alphabet_holds(alphabet, occurring, values))
                continue;
            if (++letters > MOST_RESTRICTING_LETTERS)
                return BDD_TRUE;
            occurring = bdd_or(&alphabet->store, occurring, exactly(alphabet, values));
        }
    }
    return occurring;
}

void alphabet_pick(const LtlAlphabet *alphabet, Bdd guard, LtlLasso *lasso, size_t moment)
{
    while (guard > BDD_TRUE) {
        const BddNode *node = &alphabet->store.nodes[guard];
        const Ltl *atom = alphabet->variables->pdata[node->variable];
        ltl_lasso_set(lasso, moment, atom->value, node->low == BDD_FALSE);
        guard = node->low == BDD_FALSE ? node->high : node->low;
    }
}
