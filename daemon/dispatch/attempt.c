/* The normal path is waiting, loading, sent, saving, and then the attempt is freed. After a
 * reply that is postponed, hungry or a fault of ours, or a lost worker, it goes back to waiting as
 * the job's next attempt.
 * While it is loading or saving, a store thread reads `pending` or `waiters` and writes `request`
 * or `more`, so it is freed only from the store's callback. */
#include "dispatch/state.h"

#include "spind/fault.h"
#include "state_folder.h"
#include "store/outcomes.h"
#include "store/runs.h"

#define MOST_ATTEMPTS 3
#define BULK_JOBS 32 /* with this many still to come, nobody waits for one result */
#define NEARLY_FULL_BYTES (2 * MIB)

static void move(Attempt *attempt, AttemptState to)
{
    static const unsigned LEGAL_FROM[] = {
        [ATTEMPT_WAITING] = 1 << ATTEMPT_NEW | 1 << ATTEMPT_LOADING | 1 << ATTEMPT_SENT,
        [ATTEMPT_LOADING] = 1 << ATTEMPT_WAITING,
        [ATTEMPT_SENT] = 1 << ATTEMPT_LOADING,
        [ATTEMPT_SAVING] = 1 << ATTEMPT_LOADING | 1 << ATTEMPT_SENT,
    };
    g_assert(LEGAL_FROM[to] & 1 << attempt->state);
    attempt->state = to;
}

Attempt *attempt_new(Dispatcher *dispatcher, const Pending *pending)
{
    Attempt *attempt = g_new(Attempt, 1);
    *attempt = (Attempt){
        .ticket = {pending->uid, pending->run, pending->priority, .is_long = pending->is_long},
        .dispatcher = dispatcher,
        .id = ++dispatcher->last_id,
        .pending = *pending,
        .waiters = pending_list_new(),
    };
    g_hash_table_add(dispatcher->attempts, attempt);
    return attempt;
}

static void close_to_joiners(Attempt *attempt)
{
    GHashTable *by_key = attempt->dispatcher->by_key;
    if (g_hash_table_lookup(by_key, attempt->pending.key) == attempt)
        g_hash_table_remove(by_key, attempt->pending.key);
}

static void destroy(Attempt *attempt)
{
    close_to_joiners(attempt);
    g_hash_table_remove(attempt->dispatcher->attempts, attempt);
    if (attempt->answer) {
        g_autoptr(GError) stopping = g_error_new(FAULT, FAULT_UNAVAILABLE, "spind is stopping");
        attempt->answer(attempt->answer_data, message_new_error(stopping));
    }
    message_free(attempt->request);
    message_free(attempt->reply);
    cJSON_Delete(attempt->resume);
    cJSON_Delete(attempt->stages);
    g_array_unref(attempt->waiters);
    g_free(attempt->worker);
    g_free(attempt->tools);
    g_free(attempt);
}

static bool is_wanted(const Attempt *attempt)
{
    return !attempt->dispatcher->closed && (attempt->waiters->len || attempt->answer);
}

void attempt_enqueue(Attempt *attempt, bool urgent)
{
    Dispatcher *dispatcher = attempt->dispatcher;
    if (!is_wanted(attempt)) {
        destroy(attempt);
        return;
    }
    const LiveRun *run = g_hash_table_lookup(dispatcher->runs, &attempt->ticket.run);
    if (run)
        attempt->ticket.priority = run->priority;
    move(attempt, ATTEMPT_WAITING);
    scheduler_add(dispatcher->scheduler, &attempt->ticket, urgent, g_get_monotonic_time());
}

void attempt_adopt(Attempt *attempt, const Pending *waiter)
{
    if (attempt->state != ATTEMPT_WAITING)
        return;
    scheduler_withdraw(&attempt->ticket);
    attempt->ticket.run = waiter->run;
    attempt->state = ATTEMPT_NEW;
    attempt_enqueue(attempt, false);
}

Attempt *attempt_in_progress(Seat *seat)
{
    for (GList *link = seat->jobs.head; link; link = link->next)
        if (((Attempt *)link->data)->state == ATTEMPT_SENT)
            return link->data;
    return NULL;
}

static void leave_seat(Attempt *attempt)
{
    sharing_reserve_memory(attempt, -1);
    g_queue_remove(&attempt->seat->jobs, attempt);
    attempt->seat = NULL;
    scheduler_finish(&attempt->ticket, g_get_monotonic_time());
}

static bool save_reply(Db *db, void *data, G_GNUC_UNUSED GError **error)
{
    Attempt *attempt = data;
    const Pending *waiters = (Pending *)attempt->waiters->data;
    g_autoptr(GError) full = NULL;
    g_autoptr(Message) refusal =
        runs_check_room(db, waiters[0].uid, &full) ? NULL : message_new_error(full);
    Outcome outcome = {refusal ? refusal : attempt->reply, attempt->stages, attempt->worker,
                       attempt->tools};
    gint64 job = outcomes_store(db, &waiters[0], &outcome);
    for (guint i = 0; i < attempt->waiters->len; i++)
        outcomes_apply(db, &waiters[i], job, outcome.reply->head, attempt->more);
    return true;
}

static void on_saved(void *data, const GError *error)
{
    Attempt *attempt = data;
    Dispatcher *dispatcher = attempt->dispatcher;
    g_autoptr(GArray) more = g_steal_pointer(&attempt->more);
    if (error && !dispatcher->closed) {
        if (!g_error_matches(error, FAULT, FAULT_UNAVAILABLE)) {
            message_free(attempt->reply);
            attempt->reply = message_new_error(error);
            g_clear_pointer(&attempt->stages, cJSON_Delete);
        }
        g_queue_push_tail(&dispatcher->unsaved, attempt);
        dispatcher_pause(dispatcher, error->message);
        return;
    }
    if (!error && dispatcher->told_of_pause && !dispatcher->closed &&
        !timer_is_running(dispatcher->pause)) {
        g_message("results can be stored again");
        dispatcher->told_of_pause = false;
    }
    g_autoptr(GArray) done = g_array_ref(attempt->waiters);
    dispatcher->saving--;
    destroy(attempt);
    if (!dispatcher->closed)
        dispatcher_note_stored(dispatcher, done, more);
}

void attempt_save(Attempt *attempt)
{
    attempt->more = pending_list_new();
    const LiveRun *run = g_hash_table_lookup(attempt->dispatcher->runs, &attempt->pending.run);
    bool bulk = run && run->awaited > attempt->dispatcher->saving + BULK_JOBS;
    store_call(attempt->dispatcher->store, bulk ? STORE_BULK : STORE_WRITE, save_reply, on_saved,
               attempt);
}

static void conclude(Attempt *attempt, Message *reply)
{
    if (attempt->answer) {
        DispatcherAnswer *answer = attempt->answer;
        attempt->answer = NULL;
        answer(attempt->answer_data, reply);
        destroy(attempt);
        return;
    }
    close_to_joiners(attempt);
    move(attempt, ATTEMPT_SAVING);
    attempt->reply = reply;
    attempt->dispatcher->saving++;
    attempt_save(attempt);
}

/* A full disk is waited out. Any other fault of ours gets a few attempts, and then stands. */
static bool deserves_retry(Attempt *attempt, const char *cause)
{
    if (!attempt->answer && state_folder_room(attempt->dispatcher->state) < NEARLY_FULL_BYTES) {
        dispatcher_pause(attempt->dispatcher, "the disk is full");
        return true;
    }
    if (++attempt->faults < MOST_ATTEMPTS)
        return true;
    g_warning("run %" G_GINT64_FORMAT ": a job failed %d times: %s", attempt->pending.run,
              MOST_ATTEMPTS, cause);
    return false;
}

static void retry_or_fail(Attempt *attempt, const char *cause)
{
    if (!is_wanted(attempt) || deserves_retry(attempt, cause)) {
        attempt_enqueue(attempt, true);
        return;
    }
    g_autoptr(GError) error = g_error_new_literal(FAULT, FAULT_INTERNAL, cause);
    conclude(attempt, message_new_error(error));
}

static void send_to_worker(Attempt *attempt)
{
    cJSON *head = attempt->request->head;
    json_set_number(head, "id", attempt->id);
    json_set_flag(head, "long", attempt->ticket.is_long);
    json_set_number(head, "memory_mb", attempt->memory_mb);
    json_set_number(head, "cores", attempt->told_cores = attempt->ticket.cores);
    json_set_number(head, "most_cores",
                    attempt->ticket.is_long ? attempt->seat->machine->cores : 1);
    if (attempt->resume)
        json_set_copy(head, "resume", attempt->resume);
    move(attempt, ATTEMPT_SENT);
    /* Replies come in the order of sending. */
    g_queue_remove(&attempt->seat->jobs, attempt);
    g_queue_push_tail(&attempt->seat->jobs, attempt);
    link_send_message(attempt->seat->link, attempt->request);
    watchdog_watch(attempt, json_get(head, "options"));
}

static bool load_input(Db *db, void *data, GError **error)
{
    Attempt *attempt = data;
    if (!attempt->request)
        attempt->request = queue_load_job(db, &attempt->pending);
    return attempt->request || fault(error, FAULT_INTERNAL, "the task is no longer stored");
}

static void on_loaded(void *data, const GError *error)
{
    Attempt *attempt = data;
    Dispatcher *dispatcher = attempt->dispatcher;
    bool sendable = !error && is_wanted(attempt) && attempt->seat && attempt->seat->tools;
    if (sendable)
        send_to_worker(attempt);
    if (!attempt->answer)
        g_clear_pointer(&attempt->request, message_free);
    if (sendable)
        return;
    if (attempt->seat)
        leave_seat(attempt);
    if (error)
        retry_or_fail(attempt, error->message);
    else
        attempt_enqueue(attempt, true);
    dispatcher_fill_seats(dispatcher);
}

void attempt_start(Attempt *attempt, Seat *seat)
{
    Dispatcher *dispatcher = attempt->dispatcher;
    move(attempt, ATTEMPT_LOADING);
    attempt->seat = seat;
    attempt->progress = (Progress){0};
    g_queue_push_tail(&seat->jobs, attempt);
    sharing_reserve_memory(attempt, +1);
    /* The first run to ask for it may have been cancelled and pruned. */
    if (attempt->waiters->len) {
        const Pending *first = &g_array_index(attempt->waiters, Pending, 0);
        attempt->pending.task = first->task;
        attempt->pending.slot = first->slot;
    }
    store_call(dispatcher->store, STORE_FEED, load_input, on_loaded, attempt);
}

static bool is_unavailable(const cJSON *error)
{
    return json_is(error, "kind", "unavailable");
}

static bool is_our_fault(const cJSON *error)
{
    return json_is(error, "kind", "internal") || is_unavailable(error);
}

static void keep_stages(Attempt *attempt, cJSON *reply)
{
    if (!attempt->stages)
        attempt->stages = cJSON_CreateArray();
    json_move_items(json_get(reply, "stages"), attempt->stages);
}

/* Whether the reply asks for, or deserves, another attempt. */
static bool plans_another_attempt(Attempt *attempt, cJSON *reply)
{
    const cJSON *failure = outcomes_find_error(reply, is_our_fault);
    if (json_flag(reply, "hungry") && !attempt->ticket.hungry) {
        attempt->ticket.hungry = attempt->ticket.is_long = true;
        return true;
    }
    if (json_get(reply, "resume")) {
        cJSON_Delete(attempt->resume);
        attempt->resume = cJSON_DetachItemFromObjectCaseSensitive(reply, "resume");
        attempt->ticket.is_long = true;
        return true;
    }
    if (!failure || deserves_retry(attempt, json_text(failure, "detail")))
        return failure != NULL;
    while ((failure = outcomes_find_error(reply, is_unavailable)))
        json_set_text((cJSON *)failure, "kind", "internal");
    return false;
}

void attempt_replied(Attempt *attempt, Message *reply)
{
    g_free(attempt->worker);
    g_free(attempt->tools);
    attempt->worker = g_strdup(attempt->seat->name);
    attempt->tools = g_strdup(attempt->seat->tools);
    leave_seat(attempt);
    keep_stages(attempt, reply->head);
    if (is_wanted(attempt) && !plans_another_attempt(attempt, reply->head)) {
        conclude(attempt, reply);
        return;
    }
    message_free(reply);
    attempt_enqueue(attempt, false);
}

void attempt_lost(Attempt *attempt, const char *charge)
{
    leave_seat(attempt);
    if (attempt->state == ATTEMPT_LOADING)
        return;
    if (charge)
        retry_or_fail(attempt, charge);
    else
        attempt_enqueue(attempt, true);
}

void attempt_abandon(Attempt *attempt)
{
    Dispatcher *dispatcher = attempt->dispatcher;
    close_to_joiners(attempt);
    if (attempt->state == ATTEMPT_WAITING) {
        scheduler_withdraw(&attempt->ticket);
        destroy(attempt);
    } else if (dispatcher->closed && attempt->seat) {
        attempt_lost(attempt, NULL);
    } else if (attempt->state == ATTEMPT_SENT && attempt->seat && attempt->seat->link) {
        g_autoptr(Message) cancel = message_new("cancel");
        json_set_number(cancel->head, "id", attempt->id);
        link_send_message(attempt->seat->link, cancel);
        watchdog_expect_cancel(attempt);
    }
}
