/* Walks down from the formula for as long as one operand at one moment is to blame, then describes
 * the subformula where the walk ends. */
#include "ltl/explain.h"

#include "ltl/print.h"

#define QUOTE_LIMIT 100

typedef struct {
    const LtlLasso *lasso;
    const LtlValues *values;
    const Ltl *formula; /* has the wrong value... */
    size_t moment;      /* ...at this moment */
} Blame;

static bool holds(const Blame *blame, const Ltl *formula)
{
    return ltl_value(blame->values, formula, blame->moment);
}

/* Moves to the first moment from now on at which FORMULA has VALUE, if there is one. */
static bool seek(Blame *blame, const Ltl *formula, bool value)
{
    size_t moment = blame->moment;
    for (size_t i = 0; i < blame->lasso->length; i++) {
        if (ltl_value(blame->values, formula, moment) == value) {
            blame->moment = moment;
            return true;
        }
        moment = ltl_lasso_next(blame->lasso, moment);
    }
    return false;
}

static bool descend(Blame *blame)
{
    const Ltl *formula = blame->formula;
    bool value = holds(blame, formula);
    if (formula->op == (value ? LTL_OR : LTL_AND)) {
        blame->formula = holds(blame, formula->left) == value ? formula->left : formula->right;
        return true;
    }
    if (formula->op == LTL_NEXT)
        blame->moment = ltl_lasso_next(blame->lasso, blame->moment);
    else if (formula->op == (value ? LTL_EVENTUALLY : LTL_ALWAYS))
        seek(blame, formula->left, value);
    else if (formula->op != LTL_NOT)
        return false;
    blame->formula = formula->left;
    return true;
}

static char *describe_eventually(Blame *blame, const char *goal)
{
    const Ltl *operand = blame->formula->left;
    if (operand->op != LTL_ALWAYS)
        return g_strdup_printf("from t=%zu on `%s` never holds", blame->moment, goal);
    g_autofree char *lasting = ltl_print_short(operand->left, QUOTE_LIMIT);
    blame->moment = blame->lasso->prefix;
    seek(blame, operand->left, false);
    return g_strdup_printf("at t=%zu `%s` does not hold, and the loop repeats that for ever",
                           blame->moment, lasting);
}

/* For a false formula whose operands tell more than the whole; NULL for the others. */
static char *describe_operands(Blame *blame)
{
    const Ltl *formula = blame->formula;
    g_autofree char *left = ltl_print_short(formula->left, QUOTE_LIMIT);
    g_autofree char *right = formula->right ? ltl_print_short(formula->right, QUOTE_LIMIT) : NULL;
    switch (formula->op) {
    case LTL_IMPLIES:
    case LTL_IFF: {
        bool first = holds(blame, formula->left);
        return g_strdup_printf("at t=%zu `%s` holds but `%s` does not", blame->moment,
                               first ? left : right, first ? right : left);
    }
    case LTL_OR:
        return g_strdup_printf("at t=%zu neither `%s` nor `%s` holds", blame->moment, left, right);
    case LTL_EVENTUALLY:
        return describe_eventually(blame, left);
    case LTL_UNTIL:
    case LTL_WEAK_UNTIL:
        if (!seek(blame, formula->left, false))
            return g_strdup_printf("from t=%zu on `%s` holds for ever but `%s` never does",
                                   blame->moment, left, right);
        return g_strdup_printf("at t=%zu `%s` does not hold, and `%s` has not come yet",
                               blame->moment, left, right);
    case LTL_RELEASE:
        seek(blame, formula->right, false);
        return g_strdup_printf("at t=%zu `%s` does not hold, and `%s` has not released it",
                               blame->moment, right, left);
    default:
        return NULL;
    }
}

char *ltl_explain(const Ltl *formula, const LtlLasso *lasso, const LtlValues *values,
                  size_t *moment)
{
    Blame blame = {lasso, values, formula, 0};
    while (descend(&blame))
        continue;
    bool value = holds(&blame, blame.formula);
    char *line = !value && blame.formula->left ? describe_operands(&blame) : NULL;
    if (!line) {
        g_autofree char *text = ltl_print_short(blame.formula, 2 * QUOTE_LIMIT);
        line = g_strdup_printf("at t=%zu `%s` %s", blame.moment, text,
                               value ? "holds but must not" : "does not hold");
    }
    *moment = blame.moment;
    return line;
}
