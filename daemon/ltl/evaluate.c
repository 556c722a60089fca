/* Each subformula gets a row with one bit for each moment. The rows without a temporal operator
 * are filled first, 64 moments at a time; the others follow, operands before their operator. */
#include "ltl/evaluate.h"

#include "ltl/meter.h"
#include "ltl/operator.h"
#include "ltl/pool.h"

#define ALL (~UINT64_C(0))

struct LtlValues {
    GHashTable *index; /* subformula -> number of its row */
    size_t words;      /* in a row; bits past the lasso's end mean nothing */
    uint64_t *rows;
};

typedef struct {
    const Ltl *formula;
    uint64_t *row;
    int32_t *numbers; /* of a numeric subformula: its values at the current 64 moments */
    unsigned left;    /* the operands' steps; a missing operand is the step itself */
    unsigned right;
} Step;

static unsigned row_number(const LtlValues *values, const Ltl *formula)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(values->index, formula));
}

static bool bit(const uint64_t *row, size_t moment)
{
    return row[moment / 64] >> (moment % 64) & 1;
}

static int32_t number_at(const Step *step, size_t moment)
{
    return step->numbers ? step->numbers[moment % 64] : bit(step->row, moment);
}

static uint64_t connect(LtlOp op, uint64_t left, uint64_t right)
{
    switch (op) {
    case LTL_FALSE:
        return 0;
    case LTL_TRUE:
        return ALL;
    case LTL_NOT:
        return ~left;
    case LTL_AND:
        return left & right;
    case LTL_OR:
        return left | right;
    case LTL_IMPLIES:
        return ~left | right;
    case LTL_IFF:
        return ~(left ^ right);
    default:
        g_assert_not_reached();
    }
}

static uint64_t state_word(const Step *steps, const Step *step, const LtlLasso *lasso, size_t word)
{
    const Ltl *formula = step->formula;
    const Step *left = &steps[step->left], *right = &steps[step->right];
    if (formula->op != LTL_ATOM && !operator_is_arithmetic(formula->op))
        return connect(formula->op, left->row[word], right->row[word]);
    uint64_t bits = 0;
    for (size_t t = word * 64; t < MIN(word * 64 + 64, lasso->length); t++) {
        int32_t value = formula->value;
        if (formula->op == LTL_ATOM)
            value = ltl_lasso_get(lasso, t, formula->value);
        else if (formula->left)
            value = operator_apply(formula->op, number_at(left, t), number_at(right, t));
        if (step->numbers)
            step->numbers[t % 64] = value;
        bits |= (uint64_t)(value != 0) << (t % 64);
    }
    return bits;
}

/* Solves value(t) = now(t) || (keeps(t) && value(t + 1)) within a word. */
static uint64_t spread_back(uint64_t now, uint64_t keeps)
{
    for (unsigned distance = 1; distance < 64; distance *= 2) {
        now |= keeps & now >> distance;
        keeps &= keeps >> distance;
    }
    return now;
}

/* Fills a temporal row from its end, given the value AFTER the last moment. */
static void sweep(LtlOp op, uint64_t *row, const uint64_t *left, const uint64_t *right,
                  size_t length, bool after)
{
    for (size_t word = (length + 63) / 64; word-- > 0;) {
        unsigned last = MIN(length - word * 64, 64) - 1;
        uint64_t valid = ALL >> (63 - last), carry = (uint64_t)after << last;
        uint64_t now = right[word], keeps = left[word];
        if (op == LTL_NEXT) {
            row[word] = (keeps & valid) >> 1 | carry;
            after = keeps & 1;
            continue;
        }
        if (op == LTL_ALWAYS) {
            now = 0;
        } else if (op == LTL_EVENTUALLY) {
            now = left[word];
            keeps = ALL;
        } else if (op == LTL_RELEASE) {
            now = left[word] & right[word];
            keeps = right[word];
        }
        row[word] = spread_back((now & valid) | (keeps & carry), keeps);
        after = row[word] & 1;
    }
}

static void fill_temporal(const Step *steps, const Step *step, const LtlLasso *lasso)
{
    LtlOp op = step->formula->op;
    const uint64_t *left = steps[step->left].row, *right = steps[step->right].row;
    if (!operator_is_temporal(op)) {
        for (size_t word = 0; word * 64 < lasso->length; word++)
            step->row[word] = connect(op, left[word], right[word]);
    } else if (op == LTL_NEXT) {
        sweep(op, step->row, left, right, lasso->length, bit(left, lasso->prefix));
    } else {
        /* The first sweep settles the start of the loop, from where every moment is in sight. */
        sweep(op, step->row, left, right, lasso->length, op != LTL_UNTIL && op != LTL_EVENTUALLY);
        sweep(op, step->row, left, right, lasso->length, bit(step->row, lasso->prefix));
    }
}

static Step *plan(LtlValues *values, const GPtrArray *subformulas)
{
    Step *steps = g_new0(Step, subformulas->len);
    for (unsigned i = 0; i < subformulas->len; i++) {
        const Ltl *formula = subformulas->pdata[i];
        steps[i] = (Step){
            .formula = formula,
            .row = values->rows + i * values->words,
            .numbers = ltl_is_numeric(formula) ? g_new0(int32_t, 64) : NULL,
            .left = formula->left ? row_number(values, formula->left) : i,
            .right = formula->right ? row_number(values, formula->right) : i,
        };
    }
    return steps;
}

static void fill(LtlValues *values, const GPtrArray *subformulas, const LtlLasso *lasso,
                 Meter *meter)
{
    unsigned count = subformulas->len;
    g_autofree Step *steps = plan(values, subformulas);
    for (size_t word = 0; word < values->words && meter_work(meter, count * 4); word++)
        for (unsigned i = 0; i < count; i++)
            if (!steps[i].formula->temporal)
                steps[i].row[word] = state_word(steps, &steps[i], lasso, word);
    for (unsigned i = 0; i < count; i++) {
        if (steps[i].formula->temporal && meter_work(meter, values->words))
            fill_temporal(steps, &steps[i], lasso);
        g_free(steps[i].numbers);
    }
}

static void order_subformulas(const Ltl *formula)
{
    LtlPool *pool = formula->pool;
    if (pool->evaluated == formula)
        return;
    g_clear_pointer(&pool->subformulas, g_ptr_array_unref);
    g_clear_pointer(&pool->positions, g_hash_table_unref);
    pool->evaluated = formula;
    pool->subformulas = ltl_subformulas(formula);
    pool->positions = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < pool->subformulas->len; i++)
        g_hash_table_insert(pool->positions, pool->subformulas->pdata[i], GUINT_TO_POINTER(i));
}

LtlValues *ltl_evaluate(const Ltl *formula, const LtlLasso *lasso, const LtlBudget *budget,
                        GError **error)
{
    Meter meter = meter_start(budget);
    order_subformulas(formula);
    const GPtrArray *subformulas = formula->pool->subformulas;
    size_t words = (lasso->length + 63) / 64;
    meter_memory(&meter, subformulas->len * words * sizeof(uint64_t));
    if (!meter_check(&meter, error))
        return NULL;
    g_autoptr(LtlValues) values = g_new(LtlValues, 1);
    *values = (LtlValues){g_hash_table_ref(formula->pool->positions), words,
                          g_new0(uint64_t, subformulas->len * words)};
    fill(values, subformulas, lasso, &meter);
    return meter_check(&meter, error) ? g_steal_pointer(&values) : NULL;
}

void ltl_values_free(LtlValues *values)
{
    if (!values)
        return;
    g_hash_table_unref(values->index);
    g_free(values->rows);
    g_free(values);
}

bool ltl_value(const LtlValues *values, const Ltl *subformula, size_t moment)
{
    return bit(values->rows + row_number(values, subformula) * values->words, moment);
}

bool ltl_check(const Ltl *formula, const LtlLasso *lasso, const LtlBudget *budget, bool *holds,
               GError **error)
{
    g_autoptr(LtlValues) values = ltl_evaluate(formula, lasso, budget, error);
    if (!values)
        return false;
    *holds = ltl_value(values, formula, 0);
    return true;
}
