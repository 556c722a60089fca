#include "ltl/operator.h"
#include "ltl/pool.h"

static guint hash_node(gconstpointer key)
{
    const Ltl *node = key;
    uint64_t hash = (uintptr_t)node->left * 31 + (uintptr_t)node->right * 1000003 +
                    (uint64_t)node->value * 64 + node->op;
    return hash * UINT64_C(0x9E3779B97F4A7C15) >> 32;
}

static gboolean same_node(gconstpointer first, gconstpointer second)
{
    const Ltl *a = first, *b = second;
    return a->op == b->op && a->value == b->value && a->left == b->left && a->right == b->right;
}

static void inherit(Ltl *node, const Ltl *operand, bool nests)
{
    g_assert(operand->pool == node->pool);
    node->size = MIN(node->size + operand->size, G_MAXINT32 / 2);
    node->nesting = MAX(node->nesting, operand->nesting + nests);
    node->temporal |= operand->temporal;
    node->has_next |= operand->has_next;
}

static const Ltl *intern(LtlPool *pool, LtlOp op, int32_t value, const Ltl *left, const Ltl *right)
{
    Ltl node = {.op = op, .value = value, .left = left, .right = right, .pool = pool, .size = 1};
    Ltl *stored = g_hash_table_lookup(pool->nodes, &node);
    if (stored)
        return stored;
    node.temporal = operator_is_temporal(op);
    node.has_next = op == LTL_NEXT;
    if (left)
        inherit(&node, left, !operator_continues_chain(op, left));
    if (right)
        inherit(&node, right, true);
    stored = g_memdup2(&node, sizeof node);
    g_hash_table_add(pool->nodes, stored);
    return stored;
}

static void clear_atom(void *atom)
{
    g_free(((Atom *)atom)->text);
}

static void append_atom(LtlPool *pool, const char *text, bool compound)
{
    Atom atom = {g_strdup(text), compound};
    g_hash_table_insert(pool->atom_by_text, atom.text, GUINT_TO_POINTER(pool->atoms->len));
    g_array_append_val(pool->atoms, atom);
}

LtlPool *ltl_pool_new(const char *const *names, unsigned count)
{
    LtlPool *pool = g_new0(LtlPool, 1);
    pool->nodes = g_hash_table_new_full(hash_node, same_node, g_free, NULL);
    pool->atoms = g_array_new(false, false, sizeof(Atom));
    g_array_set_clear_func(pool->atoms, clear_atom);
    pool->atom_by_text = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < count; i++)
        append_atom(pool, names[i], false);
    return pool;
}

LtlPool *ltl_pool_new_promela(LtlDeclared declared, void *data)
{
    LtlPool *pool = ltl_pool_new(NULL, 0);
    pool->promela = true;
    pool->declared = declared;
    pool->declared_data = data;
    return pool;
}

void ltl_pool_free(LtlPool *pool)
{
    if (!pool)
        return;
    g_hash_table_unref(pool->nodes);
    g_hash_table_unref(pool->atom_by_text);
    g_array_unref(pool->atoms);
    g_clear_pointer(&pool->subformulas, g_ptr_array_unref);
    g_clear_pointer(&pool->positions, g_hash_table_unref);
    g_free(pool);
}

const Ltl *pool_find_atom(LtlPool *pool, const char *text)
{
    void *index;
    if (!g_hash_table_lookup_extended(pool->atom_by_text, text, NULL, &index))
        return NULL;
    return ltl_atom(pool, GPOINTER_TO_UINT(index));
}

const Ltl *pool_add_atom(LtlPool *pool, const char *text, bool compound)
{
    if (!g_hash_table_contains(pool->atom_by_text, text))
        append_atom(pool, text, compound);
    return pool_find_atom(pool, text);
}

bool pool_declares(const LtlPool *pool, const char *name)
{
    if (pool->promela)
        return pool->declared && pool->declared(name, pool->declared_data);
    return g_hash_table_contains(pool->atom_by_text, name);
}

const Ltl *pool_rebuild(LtlPool *pool, const Ltl *model, const Ltl *left, const Ltl *right)
{
    return intern(pool, model->op, model->value, left, right);
}

unsigned ltl_atom_count(const LtlPool *pool)
{
    return pool->atoms->len;
}

const char *ltl_atom_text(const LtlPool *pool, unsigned atom)
{
    return g_array_index(pool->atoms, Atom, atom).text;
}

const Ltl *ltl_constant(LtlPool *pool, bool value)
{
    return intern(pool, value ? LTL_TRUE : LTL_FALSE, 0, NULL, NULL);
}

const Ltl *ltl_number(LtlPool *pool, int32_t value)
{
    return intern(pool, LTL_NUMBER, value, NULL, NULL);
}

const Ltl *ltl_atom(LtlPool *pool, unsigned atom)
{
    g_assert(atom < pool->atoms->len);
    return intern(pool, LTL_ATOM, (int32_t)atom, NULL, NULL);
}

const Ltl *ltl_unary(LtlOp op, const Ltl *operand)
{
    return intern(operand->pool, op, 0, operand, NULL);
}

const Ltl *ltl_binary(LtlOp op, const Ltl *left, const Ltl *right)
{
    return intern(left->pool, op, 0, left, right);
}

const Ltl *ltl_not(const Ltl *operand)
{
    return ltl_unary(LTL_NOT, operand);
}

const Ltl *ltl_and(const Ltl *left, const Ltl *right)
{
    if (!left || !right)
        return left ? left : right;
    return ltl_binary(LTL_AND, left, right);
}

const Ltl *ltl_rename(const Ltl *formula, LtlPool *target, const unsigned *mapping)
{
    if (!formula)
        return NULL;
    if (formula->op == LTL_ATOM)
        return ltl_atom(target, mapping[formula->value]);
    const Ltl *left = ltl_rename(formula->left, target, mapping);
    return pool_rebuild(target, formula, left, ltl_rename(formula->right, target, mapping));
}

static void collect(const Ltl *formula, GHashTable *seen, GPtrArray *list)
{
    if (!formula || !g_hash_table_add(seen, (void *)formula))
        return;
    collect(formula->left, seen, list);
    collect(formula->right, seen, list);
    g_ptr_array_add(list, (void *)formula);
}

GPtrArray *ltl_subformulas(const Ltl *formula)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GPtrArray *list = g_ptr_array_new();
    collect(formula, seen, list);
    return list;
}
