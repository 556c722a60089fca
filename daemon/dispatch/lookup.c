/* Answering a large run from the cache can mean writing a million rows. Done in batches, each at
 * the back of the store's queue, it lets everyone else's writes pass in between. */
#include "dispatch/state.h"

typedef struct {
    Dispatcher *dispatcher;
    GArray *unseen;
    guint next;
    GArray *batch, *needed;
} Lookup;

static void lookup_free(Lookup *lookup)
{
    g_array_unref(lookup->unseen);
    g_array_unref(lookup->batch);
    g_array_unref(lookup->needed);
    g_free(lookup);
}

static bool look_up_batch(Db *db, void *data, G_GNUC_UNUSED GError **error)
{
    Lookup *lookup = data;
    const Pending *rest = &g_array_index(lookup->unseen, Pending, lookup->next);
    g_array_append_vals(
        lookup->batch, rest,
        queue_look_up(db, rest, lookup->unseen->len - lookup->next, lookup->needed));
    return true;
}

static void on_looked_up(void *data, const GError *error);

static void go_on(Lookup *lookup)
{
    g_array_set_size(lookup->batch, 0);
    g_array_set_size(lookup->needed, 0);
    if (lookup->dispatcher->closed || lookup->next == lookup->unseen->len)
        lookup_free(lookup);
    else
        store_call(lookup->dispatcher->store, STORE_WRITE, look_up_batch, on_looked_up, lookup);
}

static void on_looked_up(void *data, const GError *error)
{
    Lookup *lookup = data;
    Dispatcher *dispatcher = lookup->dispatcher;
    if (dispatcher->closed) {
        lookup_free(lookup);
    } else if (error) {
        g_queue_push_tail(&dispatcher->stalled, lookup);
        dispatcher_pause(dispatcher, error->message);
    } else {
        lookup->next += lookup->batch->len;
        dispatcher_add(dispatcher, lookup->needed);
        dispatcher_note_stored(dispatcher, lookup->batch, NULL);
        go_on(lookup);
    }
}

void lookup_start(Dispatcher *dispatcher, GArray *unseen)
{
    Lookup lookup = {dispatcher, unseen, .batch = pending_list_new(), .needed = pending_list_new()};
    go_on(g_memdup2(&lookup, sizeof lookup));
}

void lookup_resume_all(Dispatcher *dispatcher)
{
    for (Lookup *lookup; (lookup = g_queue_pop_head(&dispatcher->stalled));)
        go_on(lookup);
}
