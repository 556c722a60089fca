#include "http/turns.h"

#include "spind/fault.h"

#define MOST_CALLS 32
#define MOST_OF_A_KIND 4

struct Turns {
    GMutex lock;
    GCond turn_ended;
    GHashTable *visitors; /* by name, while they have calls */
};

struct Visitor {
    Turns *turns;
    char *name;
    int calls, turns_of[TURN_KINDS];
};

Turns *turns_new(void)
{
    Turns *turns = g_new0(Turns, 1);
    g_mutex_init(&turns->lock);
    g_cond_init(&turns->turn_ended);
    turns->visitors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return turns;
}

void turns_free(Turns *turns)
{
    g_hash_table_unref(turns->visitors);
    g_free(turns);
}

Visitor *turns_enter(Turns *turns, const char *user, GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&turns->lock);
    Visitor *visitor = g_hash_table_lookup(turns->visitors, user);
    if (!visitor) {
        visitor = g_memdup2(&(Visitor){turns, .name = g_strdup(user)}, sizeof *visitor);
        g_hash_table_insert(turns->visitors, visitor->name, visitor);
    }
    if (visitor->calls == MOST_CALLS) {
        fault(error, FAULT_LIMIT, "you have %d requests under way; wait for them", MOST_CALLS);
        return NULL;
    }
    visitor->calls++;
    return visitor;
}

void turns_leave(Visitor *visitor)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&visitor->turns->lock);
    if (--visitor->calls == 0)
        g_hash_table_remove(visitor->turns->visitors, visitor->name);
}

void turns_begin(Visitor *visitor, TurnKind kind)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&visitor->turns->lock);
    while (visitor->turns_of[kind] == MOST_OF_A_KIND)
        g_cond_wait(&visitor->turns->turn_ended, &visitor->turns->lock);
    visitor->turns_of[kind]++;
}

void turns_end(Visitor *visitor, TurnKind kind)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&visitor->turns->lock);
    visitor->turns_of[kind]--;
    g_cond_broadcast(&visitor->turns->turn_ended);
}
