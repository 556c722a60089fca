#include "ltl/automata/bdd.h"

#include "ltl/operator.h"

#define FIRST_CAPACITY 128

struct BddResult {
    LtlOp op; /* LTL_FALSE in an empty entry */
    Bdd left;
    Bdd right;
    Bdd result;
};

static uint32_t mix(uint32_t a, uint32_t b, uint32_t c)
{
    uint64_t hash = ((uint64_t)b << 32 | c) * UINT64_C(0x9E3779B97F4A7C15) + a;
    return (hash ^ hash >> 29) * UINT64_C(0xBF58476D1CE4E5B9) >> 32;
}

static Bdd *find_slot(const BddStore *store, BddNode node)
{
    for (uint32_t at = mix(node.variable, node.low, node.high);; at++) {
        Bdd *slot = &store->slots[at & (2 * store->capacity - 1)];
        const BddNode *other = &store->nodes[*slot];
        if (!*slot || (other->variable == node.variable && other->low == node.low &&
                       other->high == node.high))
            return slot;
    }
}

static void resize(BddStore *store, uint32_t capacity)
{
    store->capacity = capacity;
    store->nodes = g_renew(BddNode, store->nodes, capacity);
    g_free(store->slots);
    g_free(store->cache);
    store->slots = g_new0(Bdd, 2 * (size_t)capacity);
    store->cache = g_new0(BddResult, capacity);
    for (Bdd node = BDD_TRUE + 1; node < store->count; node++)
        *find_slot(store, store->nodes[node]) = node;
}

void bdd_init(BddStore *store, Meter *meter)
{
    *store = (BddStore){.meter = meter};
    resize(store, FIRST_CAPACITY);
    store->nodes[BDD_FALSE] = (BddNode){BDD_LEAF, 0, 0};
    store->nodes[BDD_TRUE] = (BddNode){BDD_LEAF, 1, 0};
    store->count = 2;
}

void bdd_clear(BddStore *store)
{
    g_free(store->nodes);
    g_free(store->slots);
    g_free(store->cache);
}

static Bdd intern(BddStore *store, BddNode node)
{
    if (store->count == store->capacity) {
        size_t bytes_each = sizeof(BddNode) + 2 * sizeof(Bdd) + sizeof(BddResult);
        if (!meter_memory(store->meter, store->capacity * bytes_each))
            return BDD_FALSE;
        resize(store, 2 * store->capacity);
    }
    Bdd *slot = find_slot(store, node);
    if (!*slot) {
        *slot = store->count++;
        store->nodes[*slot] = node;
    }
    return *slot;
}

Bdd bdd_constant(BddStore *store, int32_t value)
{
    if (value == 0 || value == 1)
        return value;
    return intern(store, (BddNode){BDD_LEAF, (uint32_t)value, 0});
}

Bdd bdd_node(BddStore *store, uint32_t variable, Bdd low, Bdd high)
{
    return low == high ? low : intern(store, (BddNode){variable, low, high});
}

static BddResult *cache_entry(const BddStore *store, LtlOp op, Bdd left, Bdd right)
{
    return &store->cache[mix(op, left, right) & (store->capacity - 1)];
}

static Bdd split(BddStore *store, LtlOp op, Bdd left, Bdd right)
{
    BddNode a = store->nodes[left], b = store->nodes[right];
    uint32_t variable = MIN(a.variable, b.variable);
    if (variable == BDD_LEAF)
        return bdd_constant(store, operator_apply(op, (int32_t)a.low, (int32_t)b.low));
    const BddResult *known = cache_entry(store, op, left, right);
    if (known->op == op && known->left == left && known->right == right)
        return known->result;
    if (!meter_work(store->meter, 1))
        return BDD_FALSE;
    bool in_left = a.variable == variable, in_right = b.variable == variable;
    Bdd low = bdd_apply(store, op, in_left ? a.low : left, in_right ? b.low : right);
    Bdd high = bdd_apply(store, op, in_left ? a.high : left, in_right ? b.high : right);
    Bdd result = bdd_node(store, variable, low, high);
    *cache_entry(store, op, left, right) = (BddResult){op, left, right, result};
    return result;
}

Bdd bdd_apply(BddStore *store, LtlOp op, Bdd left, Bdd right)
{
    if (op == LTL_AND || op == LTL_OR) {
        Bdd first = MIN(left, right), second = MAX(left, right);
        if (first == second)
            return first;
        if (first <= BDD_TRUE)
            return (first == BDD_TRUE) == (op == LTL_AND) ? second : first;
        return split(store, op, first, second);
    }
    return split(store, op, left, right);
}
