#include "dispatch/state.h"

#include "store/runs.h"

#include <string.h>

#define PAUSE_MS 250
/* Workers wait when the store is this far behind, which bounds the replies in memory. */
#define MOST_SAVING 256

typedef struct {
    Dispatcher *dispatcher;
    char *host, *tools;
    GArray *recovered; /* NULL unless this is the first announcement */
} Announcement;

static guint hash_key(const void *key)
{
    guint hash;
    memcpy(&hash, key, sizeof hash);
    return hash;
}

static gboolean keys_equal(const void *a, const void *b)
{
    return memcmp(a, b, HASH_SIZE) == 0;
}

static bool mark_started(Db *db, void *run, G_GNUC_UNUSED GError **error)
{
    runs_mark_started(db, *(gint64 *)run);
    return true;
}

void dispatcher_note_start(Dispatcher *dispatcher, gint64 id)
{
    LiveRun *run = g_hash_table_lookup(dispatcher->runs, &id);
    if (!run || run->started)
        return;
    run->started = true;
    store_call(dispatcher->store, STORE_WRITE, mark_started, store_free_data,
               g_memdup2(&id, sizeof id));
}

void dispatcher_fill_seats(Dispatcher *dispatcher)
{
    if (dispatcher->closed)
        return;
    /* When it is the store that holds the work back, more workers would not help. */
    bool held_back = timer_is_running(dispatcher->pause) || dispatcher->saving >= MOST_SAVING;
    if (!held_back)
        sharing_fill_seats(dispatcher);
    sharing_divide_cores(dispatcher);
    pool_demand(dispatcher->pool, held_back ? 0 : scheduler_waiting(dispatcher->scheduler));
}

static LiveRun *await_pending(Dispatcher *dispatcher, const Pending *pending)
{
    LiveRun *run = g_hash_table_lookup(dispatcher->runs, &pending->run);
    if (!run) {
        run = g_new(LiveRun, 1);
        *run = (LiveRun){pending->run, pending->uid, .priority = pending->priority};
        g_hash_table_insert(dispatcher->runs, &run->id, run);
    }
    run->awaited++;
    return run;
}

/* Work that two runs share must not wait at the back of the one that has further to go. */
static bool is_more_pressing(const Dispatcher *dispatcher, const LiveRun *run, gint64 than)
{
    const LiveRun *other = g_hash_table_lookup(dispatcher->runs, &than);
    return !other || (run->priority != other->priority ? run->priority > other->priority
                                                       : run->awaited < other->awaited);
}

static void add_pending(Dispatcher *dispatcher, const Pending *pending, bool urgent)
{
    const LiveRun *run = await_pending(dispatcher, pending);
    Attempt *equal = g_hash_table_lookup(dispatcher->by_key, pending->key);
    /* Tests that share a check do so without the cache too. */
    if (equal && (!pending->no_cache || equal->pending.task == pending->task)) {
        g_array_append_val(equal->waiters, *pending);
        if (equal->seat)
            dispatcher_note_start(dispatcher, pending->run);
        else if (is_more_pressing(dispatcher, run, equal->ticket.run))
            attempt_adopt(equal, pending);
        return;
    }
    Attempt *attempt = attempt_new(dispatcher, pending);
    g_array_append_val(attempt->waiters, *pending);
    g_hash_table_replace(dispatcher->by_key, attempt->pending.key, attempt);
    attempt_enqueue(attempt, urgent);
}

static void add_all(Dispatcher *dispatcher, const GArray *list, bool urgent)
{
    GArray *unseen = NULL;
    for (guint i = 0; i < list->len; i++) {
        const Pending *pending = &g_array_index(list, Pending, i);
        if (!pending->unseen)
            continue;
        if (unseen && g_array_index(unseen, Pending, 0).run != pending->run)
            lookup_start(dispatcher, g_steal_pointer(&unseen));
        unseen = g_array_append_val(unseen ? unseen : pending_list_new(), *pending);
        await_pending(dispatcher, pending);
    }
    if (unseen)
        lookup_start(dispatcher, unseen);
    for (guint i = 0; i < list->len; i++) {
        const Pending *pending = &g_array_index(list, Pending, urgent ? list->len - 1 - i : i);
        if (!pending->unseen)
            add_pending(dispatcher, pending, urgent);
    }
}

void dispatcher_add(Dispatcher *dispatcher, const GArray *pending)
{
    if (!dispatcher->closed)
        add_all(dispatcher, pending, false);
    dispatcher_fill_seats(dispatcher);
}

void dispatcher_ask(Dispatcher *dispatcher, guint32 uid, Message *request, DispatcherAnswer *answer,
                    void *data)
{
    Pending pending = {.uid = uid, .is_long = json_flag(request->head, "long")};
    Attempt *attempt = attempt_new(dispatcher, &pending);
    attempt->request = request;
    attempt->answer = answer;
    attempt->answer_data = data;
    attempt_enqueue(attempt, false);
    dispatcher_fill_seats(dispatcher);
}

static void end_run(Dispatcher *dispatcher, gint64 run)
{
    if (g_hash_table_remove(dispatcher->runs, &run))
        dispatcher->events->run_ended(dispatcher->owner, run);
}

void dispatcher_note_stored(Dispatcher *dispatcher, const GArray *done, const GArray *more)
{
    /* A task's checks go before the opening of further tasks, which keeps the queue short. */
    if (more)
        add_all(dispatcher, more, true);
    for (guint i = 0; i < done->len; i++) {
        LiveRun *run = g_hash_table_lookup(dispatcher->runs, &g_array_index(done, Pending, i).run);
        if (run && --run->awaited == 0)
            end_run(dispatcher, run->id);
    }
    dispatcher_fill_seats(dispatcher);
}

/* True if the run was the last to wait for it. */
static bool drop_waiter(Attempt *attempt, gint64 run)
{
    GArray *waiters = attempt->waiters;
    if (attempt->state == ATTEMPT_SAVING || !waiters->len)
        return false;
    for (guint i = waiters->len; i-- > 0;)
        if (g_array_index(waiters, Pending, i).run == run)
            g_array_remove_index_fast(waiters, i);
    if (waiters->len && attempt->ticket.run == run)
        attempt_adopt(attempt, &g_array_index(waiters, Pending, 0));
    return !waiters->len;
}

void dispatcher_cancel(Dispatcher *dispatcher, gint64 run)
{
    g_autoptr(GList) all = g_hash_table_get_keys(dispatcher->attempts);
    for (GList *link = all; link; link = link->next)
        if (drop_waiter(link->data, run))
            attempt_abandon(link->data);
    end_run(dispatcher, run);
    dispatcher_fill_seats(dispatcher);
}

void dispatcher_set_priority(Dispatcher *dispatcher, gint64 run, int priority)
{
    LiveRun *live = g_hash_table_lookup(dispatcher->runs, &run);
    if (live)
        live->priority = priority;
    scheduler_set_priority(dispatcher->scheduler, run, priority);
}

bool dispatcher_is_running(const Dispatcher *dispatcher, gint64 run)
{
    return g_hash_table_contains(dispatcher->runs, &run);
}

bool dispatcher_is_idle(const Dispatcher *dispatcher)
{
    return !g_hash_table_size(dispatcher->attempts) && !g_hash_table_size(dispatcher->runs);
}

void dispatcher_pause(Dispatcher *dispatcher, const char *cause)
{
    if (!dispatcher->told_of_pause)
        g_warning("work is held back until results can be stored: %s", cause);
    dispatcher->told_of_pause = true;
    if (!timer_is_running(dispatcher->pause))
        timer_start(dispatcher->pause, PAUSE_MS);
}

static bool store_announcement(Db *db, void *data, G_GNUC_UNUSED GError **error)
{
    Announcement *announcement = data;
    if (announcement->tools)
        queue_announce_tools(db, announcement->host, announcement->tools);
    if (announcement->recovered)
        queue_recover(db, announcement->recovered);
    return true;
}

static void on_announcement_stored(void *data, const GError *error)
{
    g_autofree Announcement *announcement = data;
    Dispatcher *dispatcher = announcement->dispatcher;
    g_autoptr(GArray) recovered = announcement->recovered;
    g_free(announcement->host);
    g_free(announcement->tools);
    if (!recovered || dispatcher->closed)
        return;
    dispatcher->recovering = false;
    if (error) {
        dispatcher_pause(dispatcher, error->message);
        return;
    }
    dispatcher->ready = true;
    dispatcher_add(dispatcher, recovered);
    if (recovered->len)
        g_message("resuming %u unfinished runs", g_hash_table_size(dispatcher->runs));
    dispatcher->events->ready(dispatcher->owner);
}

/* The queue is rebuilt once the first toolset is known, so that the cache can serve it. */
static void announce(Dispatcher *dispatcher, const char *host, const char *tools)
{
    bool first = !dispatcher->ready && !dispatcher->recovering;
    dispatcher->recovering |= first;
    Announcement announcement = {dispatcher, g_strdup(host), g_strdup(tools),
                                 first ? pending_list_new() : NULL};
    store_call(dispatcher->store, STORE_WRITE, store_announcement, on_announcement_stored,
               g_memdup2(&announcement, sizeof announcement));
}

static void save_again(Dispatcher *dispatcher)
{
    for (Attempt *attempt; (attempt = g_queue_pop_head(&dispatcher->unsaved));)
        attempt_save(attempt);
    lookup_resume_all(dispatcher);
}

static void on_pause_over(void *data)
{
    Dispatcher *dispatcher = data;
    GPtrArray *seats = pool_seats(dispatcher->pool);
    const Seat *seat = seats->len ? seats->pdata[0] : NULL;
    if (!dispatcher->ready)
        announce(dispatcher, seat ? seat->host : NULL, seat ? seat->tools : NULL);
    save_again(dispatcher);
    dispatcher_fill_seats(dispatcher);
}

static void on_announced(void *data, Seat *seat)
{
    announce(data, seat->host, seat->tools);
    dispatcher_fill_seats(data);
}

static void on_replied(void *data, Seat *seat, Message *reply)
{
    Attempt *attempt = attempt_in_progress(seat);
    if (attempt) {
        attempt_replied(attempt, reply);
    } else {
        message_free(reply);
        seat_kill(seat);
    }
    dispatcher_fill_seats(data);
}

static void on_reported(void *data, Seat *seat, const cJSON *report)
{
    Attempt *attempt = attempt_in_progress(seat);
    if (!attempt || !attempt->ticket.is_long || attempt->id != json_int(report, "id", 0))
        return;
    sharing_note_progress(attempt, report);
    sharing_divide_cores(data);
}

static void on_lost(void *data, Seat *seat)
{
    const Attempt *culprit = attempt_in_progress(seat);
    for (Attempt *attempt; (attempt = g_queue_peek_tail(&seat->jobs));)
        attempt_lost(attempt, attempt == culprit ? seat->charge : NULL);
    dispatcher_fill_seats(data);
}

static const SeatEvents SEAT_EVENTS = {on_announced, on_replied, on_reported, on_lost};

Dispatcher *dispatcher_open(uv_loop_t *loop, const Config *config, const char *state, Store *store,
                            const DispatcherEvents *events, void *owner)
{
    Dispatcher *dispatcher = g_new(Dispatcher, 1);
    *dispatcher = (Dispatcher){
        .config = config,
        .state = g_strdup(state),
        .store = store,
        .scheduler = scheduler_new(),
        .pool = pool_open(loop, config, state, &SEAT_EVENTS, dispatcher),
        .events = events,
        .owner = owner,
        .runs = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free),
        .attempts = g_hash_table_new(NULL, NULL),
        .by_key = g_hash_table_new(hash_key, keys_equal),
        .pause = timer_new(loop, on_pause_over, dispatcher),
        .watchdog = timer_new(loop, watchdog_tick, dispatcher),
    };
    if (config->jobs == 0)
        announce(dispatcher, NULL, NULL);
    return dispatcher;
}

void dispatcher_close(Dispatcher *dispatcher)
{
    dispatcher->closed = true;
    g_autoptr(GList) all = g_hash_table_get_keys(dispatcher->attempts);
    for (GList *link = all; link; link = link->next)
        attempt_abandon(link->data);
    save_again(dispatcher);
    timer_close(dispatcher->pause);
    timer_close(dispatcher->watchdog);
    pool_close(dispatcher->pool);
}

void dispatcher_free(Dispatcher *dispatcher)
{
    pool_free(dispatcher->pool);
    scheduler_free(dispatcher->scheduler);
    g_hash_table_unref(dispatcher->runs);
    g_hash_table_unref(dispatcher->attempts);
    g_hash_table_unref(dispatcher->by_key);
    g_free(dispatcher->state);
    g_free(dispatcher);
}
