/* Each rule looks at one subformula and offers what a learner might write in its place. */
#include "ltl/mutate.h"

#include "ltl/meter.h"
#include "ltl/operator.h"
#include "ltl/pool.h"

#define NODE_BYTES 96 /* a new node in the pool */

typedef struct Rule Rule;

/* The way from a subformula up to the whole. */
typedef struct Place {
    const Ltl *parent;
    bool on_left;
    const struct Place *above; /* the parent's place; NULL at the top */
} Place;

typedef struct {
    Meter meter;
    const Rule *rule;
    const Place *place;
    GHashTable *seen;
    GArray *mutants;
} Mutator;

struct Rule {
    unsigned group;
    void (*apply)(Mutator *mutator, const Ltl *f);
    const char *id;
    const char *misconception;
};

static void offer(Mutator *mutator, const Ltl *formula)
{
    for (const Place *place = mutator->place; place; place = place->above) {
        const Ltl *parent = place->parent;
        if (!meter_memory(&mutator->meter, NODE_BYTES) || !meter_work(&mutator->meter, 2))
            return;
        formula = pool_rebuild(parent->pool, parent, place->on_left ? formula : parent->left,
                               place->on_left ? parent->right : formula);
    }
    const Rule *rule = mutator->rule;
    LtlMutant mutant = {formula, rule->group, rule->id, rule->misconception};
    if (g_hash_table_add(mutator->seen, (void *)formula))
        g_array_append_val(mutator->mutants, mutant);
}

static const Ltl *always(const Ltl *f)
{
    return ltl_unary(LTL_ALWAYS, f);
}

static const Ltl *eventually(const Ltl *f)
{
    return ltl_unary(LTL_EVENTUALLY, f);
}

static const Ltl *next(const Ltl *f)
{
    return ltl_unary(LTL_NEXT, f);
}

static const Ltl *until(const Ltl *left, const Ltl *right)
{
    return ltl_binary(LTL_UNTIL, left, right);
}

static const Ltl *opposite(const Ltl *f)
{
    return f->op == LTL_NOT ? f->left : ltl_not(f);
}

static bool is_connective(const Ltl *f)
{
    return f->op >= LTL_AND && f->op <= LTL_IFF;
}

static bool is_logical_binary(const Ltl *f)
{
    return f->right && !operator_is_arithmetic(f->op);
}

static bool is_quantifier(const Ltl *f)
{
    return f->op == LTL_ALWAYS || f->op == LTL_EVENTUALLY;
}

static void implicit_always(Mutator *mutator, const Ltl *f)
{
    if (f->op == LTL_ALWAYS)
        offer(mutator, f->left);
}

static void implicit_eventually(Mutator *mutator, const Ltl *f)
{
    if (f->op == LTL_EVENTUALLY)
        offer(mutator, f->left);
}

static void swapped_quantifier(Mutator *mutator, const Ltl *f)
{
    if (is_quantifier(f))
        offer(mutator, f->op == LTL_ALWAYS ? eventually(f->left) : always(f->left));
}

static void swapped_until(Mutator *mutator, const Ltl *f)
{
    if (f->op == LTL_UNTIL)
        offer(mutator, until(f->right, f->left));
}

static void quantified_until(Mutator *mutator, const Ltl *f)
{
    if (f->op != LTL_UNTIL)
        return;
    offer(mutator, until(always(f->left), f->right));
    offer(mutator, until(eventually(f->left), f->right));
    offer(mutator, until(f->left, always(f->right)));
    offer(mutator, until(f->left, eventually(f->right)));
}

static void next_scope(Mutator *mutator, const Ltl *f)
{
    if (f->op == LTL_NEXT && is_connective(f->left))
        offer(mutator, ltl_binary(f->left->op, next(f->left->left), f->left->right));
}

static void next_count(Mutator *mutator, const Ltl *f)
{
    if (f->op != LTL_NEXT)
        return;
    offer(mutator, next(f));
    offer(mutator, next(next(f)));
    offer(mutator, f->left);
    if (f->left->op == LTL_NEXT)
        offer(mutator, f->left->left);
}

static void until_scope(Mutator *mutator, const Ltl *f)
{
    const Ltl *goal = f->right;
    if (f->op == LTL_UNTIL && is_connective(goal) && is_quantifier(goal->right))
        offer(mutator, ltl_binary(goal->op, until(f->left, goal->left), goal->right));
}

static void weak_until(Mutator *mutator, const Ltl *f)
{
    if (f->op == LTL_UNTIL)
        offer(mutator, ltl_binary(LTL_WEAK_UNTIL, f->left, f->right));
}

static void exclusive_until(Mutator *mutator, const Ltl *f)
{
    if (f->op != LTL_UNTIL)
        return;
    const Ltl *stopped = opposite(f->left), *goal = f->right;
    if (goal->op == LTL_AND && (goal->left == stopped || goal->right == stopped))
        offer(mutator, until(f->left, goal->left == stopped ? goal->right : goal->left));
    else
        offer(mutator, until(f->left, ltl_and(stopped, goal)));
}

static void precedence(Mutator *mutator, const Ltl *f)
{
    if (!is_logical_binary(f) || !is_logical_binary(f->right))
        return;
    const Ltl *inner = f->right;
    offer(mutator, ltl_binary(inner->op, ltl_binary(f->op, f->left, inner->left), inner->right));
}

static void until_as_eventually(Mutator *mutator, const Ltl *f)
{
    if (f->op == LTL_UNTIL && f->right->op == LTL_ALWAYS && f->right->left == f->left)
        offer(mutator, ltl_and(f->left, eventually(f->right)));
}

static void next_as_eventually(Mutator *mutator, const Ltl *f)
{
    if (f->op == LTL_NEXT)
        offer(mutator, eventually(f->left));
}

static void lost_operand(Mutator *mutator, const Ltl *f)
{
    if (!is_logical_binary(f))
        return;
    offer(mutator, f->left);
    offer(mutator, f->right);
}

/* A lost temporal operator has a rule of its own further up. */
static void lost_negation(Mutator *mutator, const Ltl *f)
{
    if (f->op == LTL_NOT)
        offer(mutator, f->left);
}

static void spreading_next(Mutator *mutator, const Ltl *f)
{
    if (f->op == LTL_NEXT && f->left->op == LTL_NEXT)
        offer(mutator, ltl_and(f->left, f));
}

static void wrong_predicate(Mutator *mutator, const Ltl *f)
{
    for (unsigned atom = 0; f->op == LTL_ATOM && atom < ltl_atom_count(f->pool); atom++)
        offer(mutator, ltl_atom(f->pool, atom));
}

static void converse(Mutator *mutator, const Ltl *f)
{
    if (f->op == LTL_IMPLIES)
        offer(mutator, ltl_binary(LTL_IMPLIES, f->right, f->left));
}

static void implication_as_and(Mutator *mutator, const Ltl *f)
{
    if (f->op == LTL_IMPLIES)
        offer(mutator, ltl_and(f->left, f->right));
}

static void quantifier_order(Mutator *mutator, const Ltl *f)
{
    if (f->op == LTL_ALWAYS && f->left->op == LTL_EVENTUALLY)
        offer(mutator, eventually(always(f->left->left)));
}

static void always_scope(Mutator *mutator, const Ltl *f)
{
    if (f->op == LTL_ALWAYS && f->left->op == LTL_IMPLIES)
        offer(mutator, ltl_binary(LTL_IMPLIES, always(f->left->left), f->left->right));
}

static const Rule RULES[] = {
    {1, implicit_always, "implicit-always",
     "\"Always\" is taken for granted: without [] a formula speaks of one moment only."},
    {2, implicit_eventually, "implicit-eventually",
     "\"Eventually\" is taken for granted: without <> the thing must hold at once."},
    {3, swapped_quantifier, "swapped-quantifier",
     "[] (at every moment) and <> (at some moment) are mixed up."},
    {3, swapped_until, "swapped-until",
     "The sides of U are swapped: the left one holds until the right one comes."},
    {3, quantified_until, "quantified-until",
     "A side of U has a [] or <> too many: U itself says when each side holds."},
    {4, next_scope, "next-scope",
     "X covers too little, so part of the condition is checked a moment early."},
    {4, next_count, "next-count", "The number of X is off: each X moves exactly one moment ahead."},
    {4, until_scope, "until-scope",
     "Part of the goal of U is checked from the start, not from where the goal is reached."},
    {5, weak_until, "weak-until",
     "The goal may never come here, but it must: U demands that, W does not."},
    {6, exclusive_until, "exclusive-until",
     "U does not say whether its left side stops when the goal comes; only the goal can."},
    {7, precedence, "precedence", "The operators group differently than meant: add parentheses."},
    {8, until_as_eventually, "until-as-eventually",
     "The start and the end are stated, but not the moments in between."},
    {8, next_as_eventually, "next-as-eventually",
     "<> allows any moment from now on, while X means the very next one."},
    {8, lost_operand, "lost-operand", "A part of the requirement is left unsaid."},
    {8, lost_negation, "lost-negation", "A negation is missing."},
    {9, spreading_next, "spreading-next",
     "A chain of X speaks of one later moment, not of the moments on the way."},
    {10, wrong_predicate, "wrong-predicate", "One predicate stands where another belongs."},
    {11, converse, "converse", "The implication points the wrong way."},
    {11, implication_as_and, "implication-as-and",
     "\"If\" is written as &&, which also demands that the condition holds."},
    {11, quantifier_order, "quantifier-order",
     "<>[] (from some moment on) is not []<> (again and again)."},
    {11, always_scope, "always-scope",
     "[] covers only the condition, not the whole implication: add parentheses."},
};

/* Inside arithmetic only predicates change, and no divisor or shift count, so that it stays
 * defined. */
static void visit(Mutator *mutator, const Ltl *f, const Place *place)
{
    if (!meter_work(&mutator->meter, 1))
        return;
    mutator->place = place;
    mutator->rule->apply(mutator, f);
    if (operator_is_arithmetic(f->op) && mutator->rule->apply != wrong_predicate)
        return;
    Place below = {f, true, place};
    if (f->left)
        visit(mutator, f->left, &below);
    below.on_left = false;
    if (f->right && !operator_is_partial(f->op))
        visit(mutator, f->right, &below);
}

GArray *ltl_mutants(const Ltl *formula, const LtlBudget *budget, GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) mutants = g_array_new(false, false, sizeof(LtlMutant));
    Mutator mutator = {.meter = meter_start(budget), .seen = seen, .mutants = mutants};
    g_hash_table_add(seen, (void *)formula);
    for (mutator.rule = RULES; mutator.rule < RULES + G_N_ELEMENTS(RULES); mutator.rule++)
        visit(&mutator, formula, NULL);
    return meter_check(&mutator.meter, error) ? g_steal_pointer(&mutants) : NULL;
}
