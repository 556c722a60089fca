#include "checkers/grading/promela/atoms.h"

#include "checkers/grading/promela/probe.h"
#include "promela/analysis/values.h"
#include "promela/text/operator.h"

#define MOST_ATOMS 64
#define FEW_VALUES 256
#define MOST_COMBINATIONS 300000

/* Something that an atom reads. */
typedef struct {
    char *name;
    PmlRange range;
    guint64 atoms; /* those that read it */
    GArray *values;
    int value; /* the one being tried */
} Leaf;

typedef struct {
    const Formula *formula;
    GPtrArray *leaves;
    GHashTable *by_node;
    GArray *constants; /* those of all atoms, and their neighbours */
} Reading;

static void leaf_free(void *data)
{
    Leaf *leaf = data;
    g_free(leaf->name);
    g_array_unref(leaf->values);
    g_free(leaf);
}

static void append_name(GString *name, const PmlExpr *expr)
{
    int value;
    if (pml_constant(expr, &value)) {
        g_string_append_printf(name, "%d ", value);
        return;
    }
    bool has_variable =
        expr->kind == PML_VARIABLE || expr->kind == PML_FIELD || expr->kind == PML_REMOTE;
    g_string_append_printf(name, "%d %s %s %s(", expr->kind,
                           expr->process ? expr->process->name : "",
                           has_variable ? expr->variable->name : "", expr->op ? expr->op : "");
    pml_each (operand, expr->operands)
        append_name(name, operand);
    g_string_append_c(name, ')');
}

static bool is_operation(const PmlExpr *expr)
{
    return expr->kind == PML_UNARY || expr->kind == PML_BINARY || expr->kind == PML_CONDITIONAL;
}

static void find_leaves(Reading *reading, const PmlExpr *expr, unsigned atom)
{
    int value;
    if (pml_constant(expr, &value)) {
        for (gint64 near = MAX((gint64)value - 1, G_MININT);
             near <= MIN((gint64)value + 1, G_MAXINT); near++)
            g_array_append_val(reading->constants, (int){(int)near});
        return;
    }
    pml_each (operand, *(is_operation(expr) ? &expr->operands : &(PmlExprs){0}))
        find_leaves(reading, operand, atom);
    if (is_operation(expr))
        return;
    g_autoptr(GString) name = g_string_new(NULL);
    append_name(name, expr);
    Leaf *leaf = NULL;
    for (guint i = 0; i < reading->leaves->len && !leaf; i++)
        if (strcmp(((Leaf *)reading->leaves->pdata[i])->name, name->str) == 0)
            leaf = reading->leaves->pdata[i];
    if (!leaf) {
        leaf = g_new(Leaf, 1);
        *leaf = (Leaf){g_strdup(name->str), pml_range(expr), 0,
                       g_array_new(false, false, sizeof(int)), 0};
        g_ptr_array_add(reading->leaves, leaf);
    }
    leaf->atoms |= (guint64)1 << atom;
    g_hash_table_insert(reading->by_node, (void *)expr, leaf);
}

static Reading read_atoms(const Formula *formula)
{
    Reading reading = {formula, g_ptr_array_new_with_free_func(leaf_free),
                       g_hash_table_new(NULL, NULL), g_array_new(false, false, sizeof(int))};
    for (unsigned atom = 0; atom < MIN(ltl_atom_count(formula->pool), MOST_ATOMS); atom++)
        find_leaves(&reading, probe_atom(formula, atom), atom);
    return reading;
}

static void reading_clear(Reading *reading)
{
    g_ptr_array_unref(reading->leaves);
    g_hash_table_unref(reading->by_node);
    g_array_unref(reading->constants);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reading, reading_clear)

static int evaluate(const Reading *reading, const PmlExpr *expr)
{
    const Leaf *leaf = g_hash_table_lookup(reading->by_node, expr);
    int value = 0;
    if (leaf || pml_constant(expr, &value))
        return leaf ? leaf->value : value;
    int first = evaluate(reading, pml_operand(expr, 0));
    if (expr->kind == PML_UNARY)
        return (int)pml_apply_unary(*expr->op, first);
    if (expr->kind == PML_CONDITIONAL)
        return evaluate(reading, pml_operand(expr, first ? 1 : 2));
    gint64 result;
    return pml_apply(expr->op, first, evaluate(reading, pml_operand(expr, 1)), &result)
               ? (int)result
               : 0;
}

static void offer(Leaf *leaf, gint64 value)
{
    for (guint i = 0; i < leaf->values->len; i++)
        if (g_array_index(leaf->values, int, i) == value)
            return;
    if (value >= leaf->range.low && value <= leaf->range.high)
        g_array_append_val(leaf->values, (int){(int)value});
}

/* All values where they are few; otherwise the small ones, the extremes, and those near a constant.
 */
static void choose_values(const Reading *reading, Leaf *leaf, bool all)
{
    gint64 reach = all ? FEW_VALUES : 4;
    for (gint64 value = -reach; value <= reach; value++)
        offer(leaf, value);
    offer(leaf, leaf->range.low);
    offer(leaf, leaf->range.high);
    for (guint i = 0; i < reading->constants->len; i++)
        offer(leaf, g_array_index(reading->constants, int, i));
}

static const Ltl *combination(LtlPool *pool, guint64 atoms, guint64 values)
{
    const Ltl *all = NULL;
    for (unsigned atom = 0; atom < MOST_ATOMS; atom++)
        if (atoms >> atom & 1)
            all = ltl_and(all, values >> atom & 1 ? ltl_atom(pool, atom)
                                                  : ltl_not(ltl_atom(pool, atom)));
    return all;
}

/* `atoms` share their leaves with no other. NULL, which rules nothing out, if those are too many.
 */
static const Ltl *possible_for(Reading *reading, guint64 atoms)
{
    g_autoptr(GPtrArray) leaves = g_ptr_array_new();
    for (guint i = 0; i < reading->leaves->len; i++)
        if (((Leaf *)reading->leaves->pdata[i])->atoms & atoms)
            g_ptr_array_add(leaves, reading->leaves->pdata[i]);
    double count = 1;
    for (guint i = 0; i < leaves->len; i++) {
        choose_values(reading, leaves->pdata[i], leaves->len <= 2);
        count *= ((Leaf *)leaves->pdata[i])->values->len;
    }
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    const Ltl *any = NULL;
    for (guint number = 0; count <= MOST_COMBINATIONS && number < count; number++) {
        guint rest = number;
        for (guint i = 0; i < leaves->len; i++) {
            Leaf *leaf = leaves->pdata[i];
            leaf->value = g_array_index(leaf->values, int, rest % leaf->values->len);
            rest /= leaf->values->len;
        }
        guint64 values = 0;
        for (unsigned atom = 0; atom < MOST_ATOMS; atom++)
            if (atoms >> atom & 1 && evaluate(reading, probe_atom(reading->formula, atom)))
                values |= (guint64)1 << atom;
        if (g_hash_table_contains(seen, &values))
            continue;
        g_hash_table_add(seen, g_memdup2(&values, sizeof values));
        const Ltl *one = combination(reading->formula->pool, atoms, values);
        any = any ? ltl_binary(LTL_OR, any, one) : one;
    }
    return any;
}

const Ltl *atoms_possible(const Formula *formula)
{
    g_auto(Reading) reading = read_atoms(formula);
    const Ltl *possible = ltl_constant(formula->pool, true);
    guint64 done = 0;
    for (unsigned atom = 0; atom < MIN(ltl_atom_count(formula->pool), MOST_ATOMS); atom++) {
        guint64 group = (guint64)1 << atom, before = done & group;
        while (before != group) {
            before = group;
            for (guint i = 0; i < reading.leaves->len; i++) {
                guint64 readers = ((Leaf *)reading.leaves->pdata[i])->atoms;
                group |= readers & group ? readers : 0;
            }
        }
        if (!(done & group))
            possible = ltl_and(possible, possible_for(&reading, group));
        done |= group;
    }
    return ltl_unary(LTL_ALWAYS, possible);
}

static guint64 atoms_in(const Ltl *part)
{
    g_autoptr(GPtrArray) nodes = ltl_subformulas(part);
    guint64 atoms = 0;
    for (guint i = 0; i < nodes->len; i++) {
        const Ltl *node = nodes->pdata[i];
        if (node->op == LTL_ATOM && node->value < MOST_ATOMS)
            atoms |= (guint64)1 << node->value;
    }
    return atoms;
}

bool atoms_read_no_more(const Formula *formula, const Ltl *first, const Ltl *second)
{
    g_auto(Reading) reading = read_atoms(formula);
    guint64 of_first = atoms_in(first), of_second = atoms_in(second);
    for (guint i = 0; i < reading.leaves->len; i++) {
        guint64 readers = ((Leaf *)reading.leaves->pdata[i])->atoms;
        if (readers & of_first && !(readers & of_second))
            return false;
    }
    return true;
}
