/* Walks down from the formula for as long as one operand at one moment is to blame, then describes
 * the subformula where the walk ends. The causes follow: the same walk, through the operands that
 * the description names, down to facts about the trace. */
#include "ltl/explain.h"

#include "ltl/print.h"

#include <string.h>

#define QUOTE_LIMIT 100
#define MOST_CAUSES 3
#define LONGEST_LINE 400

typedef struct {
    const LtlLasso *lasso;
    const LtlValues *values;
    const Ltl *formula; /* has the wrong value... */
    size_t moment;      /* ...at this moment */
    GPtrArray *causes;  /* of strings */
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

static Blame shifted(const Blame *blame, const Ltl *formula)
{
    Blame other = *blame;
    other.formula = formula;
    return other;
}

static const Ltl *without_negations(const Ltl *formula)
{
    while (formula->op == LTL_NOT)
        formula = formula->left;
    return formula;
}

static void add_cause(const Blame *blame, const Ltl *subject, const char *words, const char *ending)
{
    g_autofree char *text = ltl_print_short(subject, QUOTE_LIMIT / 2);
    char *cause = g_strdup_printf("`%s` %s t=%zu%s", text, words, blame->moment, ending);
    if (blame->causes->len < MOST_CAUSES &&
        !g_ptr_array_find_with_equal_func(blame->causes, cause, g_str_equal, NULL))
        g_ptr_array_add(blame->causes, cause);
    else
        g_free(cause);
}

static void add_fact(const Blame *blame, const Ltl *formula, const char *ending)
{
    formula = without_negations(formula);
    add_cause(blame, formula, holds(blame, formula) ? "holds at" : "does not hold at", ending);
}

/* FORMULA keeps its value from now on. */
static void add_lasting(const Blame *blame, const Ltl *formula)
{
    formula = without_negations(formula);
    bool value = holds(blame, formula);
    if (formula->op == (value ? LTL_EVENTUALLY : LTL_ALWAYS)) {
        Blame in_loop = *blame;
        in_loop.moment = blame->lasso->prefix;
        seek(&in_loop, formula->left, value);
        add_fact(&in_loop, formula->left, " in every round of the loop");
    } else if (formula->op == (value ? LTL_ALWAYS : LTL_EVENTUALLY)) {
        add_lasting(blame, formula->left);
    } else {
        Blame from_start = *blame;
        from_start.moment = 0;
        add_cause(blame, formula,
                  value                              ? "always holds from"
                  : seek(&from_start, formula, true) ? "never holds again from"
                                                     : "never holds from",
                  "");
    }
}

static void find_causes(Blame blame);

/* `a U b` and `a W b`; or `a V b`, which is `!(!a U !b)`. */
static void find_causes_of_waiting(Blame blame)
{
    const Ltl *formula = blame.formula;
    bool goal = formula->op != LTL_RELEASE, value = holds(&blame, formula);
    if (value == goal && seek(&blame, formula->right, goal)) {
        find_causes(shifted(&blame, formula->right));
    } else if (value == goal) {
        add_lasting(&blame, formula->left);
    } else if (seek(&blame, formula->left, !goal)) {
        find_causes(shifted(&blame, formula->left));
        if (goal)
            add_cause(&blame, formula->right, "has not come by", "");
    } else {
        add_lasting(&blame, formula->right);
    }
}

/* Why the formula has the value that it has. */
static void find_causes(Blame blame)
{
    if (blame.causes->len == MOST_CAUSES)
        return;
    while (descend(&blame))
        continue;
    const Ltl *formula = blame.formula;
    bool value = holds(&blame, formula);
    if (formula->op == LTL_IMPLIES) {
        bool premise_decides = value && !holds(&blame, formula->right);
        if (!value)
            find_causes(shifted(&blame, formula->left));
        find_causes(shifted(&blame, premise_decides ? formula->left : formula->right));
    } else if (!formula->temporal) {
        add_fact(&blame, formula, "");
    } else if (formula->op == LTL_ALWAYS || formula->op == LTL_EVENTUALLY) {
        add_lasting(&blame, formula->left);
    } else if (formula->op == LTL_AND || formula->op == LTL_OR || formula->op == LTL_IFF) {
        find_causes(shifted(&blame, formula->left));
        find_causes(shifted(&blame, formula->right));
    } else if (formula->op == LTL_UNTIL || formula->op == LTL_WEAK_UNTIL ||
               formula->op == LTL_RELEASE) {
        find_causes_of_waiting(blame);
    }
}

/* The description gives OPERAND's value at this moment, which for a plain condition says it all. */
static void look_into(const Blame *blame, const Ltl *operand)
{
    Blame inner = shifted(blame, without_negations(operand));
    if (inner.formula->temporal || descend(&inner))
        find_causes(inner);
}

static char *describe_eventually(Blame *blame, const char *goal)
{
    const Ltl *operand = blame->formula->left;
    if (operand->op != LTL_ALWAYS)
        return g_strdup_printf("from t=%zu on `%s` never holds", blame->moment, goal);
    g_autofree char *lasting = ltl_print_short(operand->left, QUOTE_LIMIT);
    blame->moment = blame->lasso->prefix;
    seek(blame, operand->left, false);
    look_into(blame, operand->left);
    return g_strdup_printf("at t=%zu `%s` does not hold, and the loop repeats that for ever",
                           blame->moment, lasting);
}

/* For a false formula whose operands tell more than the whole; NULL for the others. */
static char *describe_operands(Blame *blame)
{
    const Ltl *formula = blame->formula;
    g_autofree char *left = ltl_print_short(formula->left, QUOTE_LIMIT);
    if (formula->op == LTL_EVENTUALLY)
        return describe_eventually(blame, left);
    /* The walk has gone past every other unary operator. */
    if (ltl_is_numeric(formula))
        return NULL;
    g_autofree char *right = ltl_print_short(formula->right, QUOTE_LIMIT);
    switch (formula->op) {
    case LTL_IMPLIES:
    case LTL_IFF: {
        bool first = holds(blame, formula->left);
        look_into(blame, first ? formula->right : formula->left);
        if (formula->op == LTL_IFF)
            look_into(blame, first ? formula->left : formula->right);
        return g_strdup_printf("at t=%zu `%s` holds but `%s` does not", blame->moment,
                               first ? left : right, first ? right : left);
    }
    case LTL_OR:
        look_into(blame, formula->left);
        look_into(blame, formula->right);
        return g_strdup_printf("at t=%zu neither `%s` nor `%s` holds", blame->moment, left, right);
    case LTL_UNTIL:
    case LTL_WEAK_UNTIL:
        if (!seek(blame, formula->left, false))
            return g_strdup_printf("from t=%zu on `%s` holds for ever but `%s` never does",
                                   blame->moment, left, right);
        look_into(blame, formula->left);
        return g_strdup_printf("at t=%zu `%s` does not hold, and `%s` has not come yet",
                               blame->moment, left, right);
    case LTL_RELEASE:
        seek(blame, formula->right, false);
        look_into(blame, formula->right);
        return g_strdup_printf("at t=%zu `%s` does not hold, and `%s` has not released it",
                               blame->moment, right, left);
    default:
        return NULL;
    }
}

char *ltl_explain(const Ltl *formula, const LtlLasso *lasso, const LtlValues *values,
                  size_t *moment)
{
    g_autoptr(GPtrArray) causes = g_ptr_array_new_with_free_func(g_free);
    Blame blame = {lasso, values, formula, 0, causes};
    while (descend(&blame))
        continue;
    bool value = holds(&blame, blame.formula);
    char *start = !value && blame.formula->size > 1 ? describe_operands(&blame) : NULL;
    if (!start) {
        g_autofree char *text = ltl_print_short(blame.formula, 2 * QUOTE_LIMIT);
        start = g_strdup_printf("at t=%zu `%s` %s", blame.moment, text,
                                value ? "holds but must not" : "does not hold");
        look_into(&blame, blame.formula);
    }
    *moment = blame.moment;
    GString *line = g_string_new(start);
    g_free(start);
    for (guint i = 0; i < causes->len; i++) {
        const char *cause = causes->pdata[i];
        if (line->len + strlen(cause) + strlen(", and ") <= LONGEST_LINE)
            g_string_append_printf(line, "%s%s", i ? ", and " : ": ", cause);
        else
            break;
    }
    return g_string_free(line, false);
}
