/* The rules are the usual ones for eventual and universal formulas (Etessami and Holzmann), and
 * those that gather like operators, such as `<>p || <>q` into `<>(p || q)`. */
#include "ltl/automata/rewrite.h"

typedef struct {
    Goals *goals;
    GHashTable *known[2]; /* const Ltl * -> Goal of the formula, and of its negation */
} Rewriter;

static bool is_eventually(const Goals *goals, const Goal *goal)
{
    return goal->kind == GOAL_UNTIL && goal->parts[0] == goals->done;
}

static bool is_always(const Goals *goals, const Goal *goal)
{
    return goal->kind == GOAL_RELEASE && goal->parts[0] == goals->never;
}

static Goal *next(Goals *goals, Goal *operand)
{
    if (operand->eventual && operand->universal)
        return operand;
    return goal_make(goals, GOAL_NEXT, BDD_FALSE, &operand, 1);
}

/* GOAL_UNTIL or GOAL_RELEASE, whose rules are each other's duals. */
static Goal *temporal(Goals *goals, GoalKind kind, Goal *left, Goal *right)
{
    bool until = kind == GOAL_UNTIL;
    Goal *patient = until ? goals->done : goals->never, *hasty = until ? goals->never : goals->done;
    while (left == patient && right->kind == kind)
        right = right->parts[1];
    if (left == right || left == hasty || (until ? right->eventual : right->universal) ||
        (right->kind == kind && right->parts[0] == left))
        return right;
    return goal_make(goals, kind, BDD_FALSE, (Goal *[]){left, right}, 2);
}

static Goal *weak_until(Goals *goals, Goal *left, Goal *right)
{
    if (right == goals->never)
        return temporal(goals, GOAL_RELEASE, goals->never, left);
    if (left == goals->done || right == goals->done)
        return goals->done;
    if (left == right || left == goals->never)
        return right;
    return goal_make(goals, GOAL_WEAK_UNTIL, BDD_FALSE, (Goal *[]){left, right}, 2);
}

/* Whether the operator of GOAL may move out of a junction of this kind. */
static bool moves_out(const Goals *goals, const Goal *goal, GoalKind junction)
{
    if (is_eventually(goals, goal))
        return junction == GOAL_ANY || goal->universal;
    if (is_always(goals, goal))
        return junction == GOAL_ALL || goal->eventual;
    return goal->kind == GOAL_NEXT;
}

static Goal *join(Goals *goals, GoalKind kind, Goal **operands, unsigned count);

/* Puts the parts of JUNCTION that have the operator OUTER under a single one. */
static Goal *gather(Goals *goals, Goal *junction, GoalKind outer)
{
    unsigned alike = 0;
    for (unsigned i = 0; i < junction->count; i++)
        alike += junction->parts[i]->kind == outer &&
                 moves_out(goals, junction->parts[i], junction->kind);
    if (alike < 2 || goals->meter->stopped)
        return junction;
    Goal **inner = goals_allocate(goals, (junction->count + 2) * sizeof(Goal *));
    Goal **rest = inner + alike, *model = NULL;
    unsigned inner_count = 0, rest_count = 0;
    for (unsigned i = 0; i < junction->count; i++) {
        Goal *part = junction->parts[i];
        if (part->kind == outer && moves_out(goals, part, junction->kind)) {
            model = part->parts[0];
            inner[inner_count++] = part->parts[part->count - 1];
        } else {
            rest[rest_count++] = part;
        }
    }
    Goal *joined = join(goals, junction->kind, inner, inner_count);
    rest[rest_count++] =
        outer == GOAL_NEXT ? next(goals, joined) : temporal(goals, outer, model, joined);
    rest[rest_count++] = goal_condition(goals, junction->guard);
    return goal_join(goals, junction->kind, rest, rest_count);
}

static Goal *join(Goals *goals, GoalKind kind, Goal **operands, unsigned count)
{
    static const GoalKind OUTER[] = {GOAL_NEXT, GOAL_UNTIL, GOAL_RELEASE};
    Goal *goal = goal_join(goals, kind, operands, count);
    for (size_t i = 0; i < G_N_ELEMENTS(OUTER) && goal->kind == kind; i++)
        goal = gather(goals, goal, OUTER[i]);
    return goal;
}

static Goal *join_two(Goals *goals, GoalKind kind, Goal *left, Goal *right)
{
    return join(goals, kind, (Goal *[]){left, right}, 2);
}

static Goal *rewrite(Rewriter *rewriter, const Ltl *formula, bool negated);

static bool is_junction(const Ltl *formula)
{
    return formula->temporal && formula->op >= LTL_AND && formula->op <= LTL_IMPLIES;
}

static GoalKind junction_kind(const Ltl *formula, bool negated)
{
    return (formula->op == LTL_AND) != negated ? GOAL_ALL : GOAL_ANY;
}

/* Takes a whole chain at once, since joining it pair by pair would be quadratic. */
static void collect(Rewriter *rewriter, const Ltl *formula, bool negated, GoalKind kind,
                    GPtrArray *operands)
{
    if (!is_junction(formula) || junction_kind(formula, negated) != kind) {
        g_ptr_array_add(operands, rewrite(rewriter, formula, negated));
        return;
    }
    collect(rewriter, formula->left, negated != (formula->op == LTL_IMPLIES), kind, operands);
    collect(rewriter, formula->right, negated, kind, operands);
}

static Goal *rewrite_junction(Rewriter *rewriter, const Ltl *formula, bool negated)
{
    g_autoptr(GPtrArray) operands = g_ptr_array_new();
    GoalKind kind = junction_kind(formula, negated);
    collect(rewriter, formula, negated, kind, operands);
    return join(rewriter->goals, kind, (Goal **)operands->pdata, operands->len);
}

static Goal *rewrite_iff(Rewriter *rewriter, const Ltl *formula, bool negated)
{
    Goal *cases[2];
    for (int side = 0; side < 2; side++) {
        Goal *left = rewrite(rewriter, formula->left, side);
        cases[side] = join_two(rewriter->goals, GOAL_ALL, left,
                               rewrite(rewriter, formula->right, side != negated));
    }
    return join(rewriter->goals, GOAL_ANY, cases, 2);
}

static Goal *rewrite_temporal(Rewriter *rewriter, const Ltl *formula, bool negated)
{
    Goals *goals = rewriter->goals;
    Goal *left = rewrite(rewriter, formula->left, negated);
    if (formula->op == LTL_NEXT)
        return next(goals, left);
    if (!formula->right)
        return (formula->op == LTL_EVENTUALLY) != negated
                   ? temporal(goals, GOAL_UNTIL, goals->done, left)
                   : temporal(goals, GOAL_RELEASE, goals->never, left);
    Goal *right = rewrite(rewriter, formula->right, negated);
    if (formula->op != LTL_WEAK_UNTIL)
        return temporal(goals, (formula->op == LTL_UNTIL) != negated ? GOAL_UNTIL : GOAL_RELEASE,
                        left, right);
    if (negated)
        return temporal(goals, GOAL_UNTIL, right, join_two(goals, GOAL_ALL, left, right));
    return weak_until(goals, left, right);
}

static Goal *rewrite(Rewriter *rewriter, const Ltl *formula, bool negated)
{
    Goals *goals = rewriter->goals;
    if (!formula->temporal) {
        Bdd guard = alphabet_guard(goals->alphabet, formula);
        return goal_condition(goals, negated ? bdd_not(&goals->alphabet->store, guard) : guard);
    }
    if (formula->op == LTL_NOT)
        return rewrite(rewriter, formula->left, !negated);
    Goal *goal = g_hash_table_lookup(rewriter->known[negated], formula);
    if (goal)
        return goal;
    if (is_junction(formula))
        goal = rewrite_junction(rewriter, formula, negated);
    else if (formula->op == LTL_IFF)
        goal = rewrite_iff(rewriter, formula, negated);
    else
        goal = rewrite_temporal(rewriter, formula, negated);
    g_hash_table_insert(rewriter->known[negated], (void *)formula, goal);
    return goal;
}

Goal *rewrite_formula(Goals *goals, const Ltl *formula)
{
    g_autoptr(GHashTable) plain = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) negated = g_hash_table_new(NULL, NULL);
    return rewrite(&(Rewriter){goals, {plain, negated}}, formula, false);
}
