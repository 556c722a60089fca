/* The normal path is waiting, loading, sent, saving, and then the assignment is freed. A reply
 * that is postponed, hungry or a fault of ours sends it back to waiting, as does a lost worker.
 * While it is loading or saving, a store thread reads `work` or `waiters` and writes `request` or
 * `more`, so it is freed only from the store's callback. */
#include "dispatch/state.h"

#include "spind/fault.h"
#include "store/outcomes.h"
#include "store/runs.h"

#include <sys/statvfs.h>

#define MOST_ATTEMPTS 3
#define BULK_JOBS 32 /* with this many still to come, nobody waits for one result */
#define NEARLY_FULL_BYTES (2 * MIB)

static void move(Assignment *assignment, AssignmentState to)
{
    static const unsigned LEGAL_FROM[] = {
        [ASSIGNMENT_WAITING] = 1 << ASSIGNMENT_NEW | 1 << ASSIGNMENT_LOADING | 1 << ASSIGNMENT_SENT,
        [ASSIGNMENT_LOADING] = 1 << ASSIGNMENT_WAITING,
        [ASSIGNMENT_SENT] = 1 << ASSIGNMENT_LOADING,
        [ASSIGNMENT_SAVING] = 1 << ASSIGNMENT_LOADING | 1 << ASSIGNMENT_SENT,
    };
    g_assert(LEGAL_FROM[to] & 1 << assignment->state);
    assignment->state = to;
}

Assignment *assignment_new(Dispatcher *dispatcher, const Work *work)
{
    Assignment *assignment = g_new(Assignment, 1);
    *assignment = (Assignment){
        .ticket = {work->uid, work->run, work->priority, .is_long = work->is_long},
        .dispatcher = dispatcher,
        .id = ++dispatcher->last_id,
        .work = *work,
        .waiters = work_list_new(),
    };
    g_hash_table_add(dispatcher->assignments, assignment);
    return assignment;
}

static void close_to_joiners(Assignment *assignment)
{
    GHashTable *by_key = assignment->dispatcher->by_key;
    if (g_hash_table_lookup(by_key, assignment->work.key) == assignment)
        g_hash_table_remove(by_key, assignment->work.key);
}

static void destroy(Assignment *assignment)
{
    close_to_joiners(assignment);
    g_hash_table_remove(assignment->dispatcher->assignments, assignment);
    if (assignment->answer) {
        g_autoptr(GError) stopping = g_error_new(FAULT, FAULT_UNAVAILABLE, "spind is stopping");
        assignment->answer(assignment->answer_data, message_new_error(stopping));
    }
    message_free(assignment->request);
    message_free(assignment->reply);
    cJSON_Delete(assignment->resume);
    cJSON_Delete(assignment->stages);
    g_array_unref(assignment->waiters);
    g_free(assignment->worker);
    g_free(assignment->tools);
    g_free(assignment);
}

static bool is_wanted(const Assignment *assignment)
{
    return !assignment->dispatcher->closed && (assignment->waiters->len || assignment->answer);
}

void assignment_enqueue(Assignment *assignment, bool urgent)
{
    Dispatcher *dispatcher = assignment->dispatcher;
    if (!is_wanted(assignment)) {
        destroy(assignment);
        return;
    }
    const LiveRun *run = g_hash_table_lookup(dispatcher->runs, &assignment->ticket.run);
    if (run)
        assignment->ticket.priority = run->priority;
    move(assignment, ASSIGNMENT_WAITING);
    scheduler_add(dispatcher->scheduler, &assignment->ticket, urgent, g_get_monotonic_time());
}

void assignment_adopt(Assignment *assignment, const Work *waiter)
{
    if (assignment->state != ASSIGNMENT_WAITING)
        return;
    scheduler_withdraw(&assignment->ticket);
    assignment->ticket.run = waiter->run;
    assignment->state = ASSIGNMENT_NEW;
    assignment_enqueue(assignment, false);
}

Assignment *assignment_in_progress(Seat *seat)
{
    for (GList *link = seat->jobs.head; link; link = link->next)
        if (((Assignment *)link->data)->state == ASSIGNMENT_SENT)
            return link->data;
    return NULL;
}

static void leave_seat(Assignment *assignment)
{
    Seat *seat = g_steal_pointer(&assignment->seat);
    g_queue_remove(&seat->jobs, assignment);
    if (assignment->ticket.is_long)
        seat->machine->reserved_mb -= assignment->memory_mb;
    scheduler_finish(&assignment->ticket, g_get_monotonic_time());
}

static bool save_reply(Db *db, void *data, G_GNUC_UNUSED GError **error)
{
    Assignment *assignment = data;
    const Work *waiters = (Work *)assignment->waiters->data;
    g_autoptr(GError) full = NULL;
    g_autoptr(Message) refusal =
        runs_check_room(db, waiters[0].uid, &full) ? NULL : message_new_error(full);
    Outcome outcome = {refusal ? refusal : assignment->reply, assignment->stages,
                       assignment->worker, assignment->tools};
    gint64 job = outcomes_store(db, &waiters[0], &outcome);
    for (guint i = 0; i < assignment->waiters->len; i++)
        outcomes_apply(db, &waiters[i], job, outcome.reply->head, assignment->more);
    return true;
}

static void on_saved(void *data, const GError *error)
{
    Assignment *assignment = data;
    Dispatcher *dispatcher = assignment->dispatcher;
    g_autoptr(GArray) more = g_steal_pointer(&assignment->more);
    if (error && !dispatcher->closed) {
        if (!g_error_matches(error, FAULT, FAULT_UNAVAILABLE)) {
            message_free(assignment->reply);
            assignment->reply = message_new_error(error);
            g_clear_pointer(&assignment->stages, cJSON_Delete);
        }
        g_queue_push_tail(&dispatcher->unsaved, assignment);
        dispatcher_pause(dispatcher, error->message);
        return;
    }
    if (!error && dispatcher->told_of_pause && !dispatcher->closed &&
        !timer_is_running(dispatcher->pause)) {
        g_message("results can be stored again");
        dispatcher->told_of_pause = false;
    }
    g_autoptr(GArray) done = g_array_ref(assignment->waiters);
    dispatcher->saving--;
    destroy(assignment);
    if (!dispatcher->closed)
        dispatcher_work_stored(dispatcher, done, more);
}

void assignment_save(Assignment *assignment)
{
    assignment->more = work_list_new();
    const LiveRun *run = g_hash_table_lookup(assignment->dispatcher->runs, &assignment->work.run);
    bool bulk = run && run->awaited > assignment->dispatcher->saving + BULK_JOBS;
    store_call(assignment->dispatcher->store, bulk ? STORE_BULK : STORE_WRITE, save_reply, on_saved,
               assignment);
}

static void conclude(Assignment *assignment, Message *reply)
{
    if (assignment->answer) {
        DispatcherAnswer *answer = assignment->answer;
        assignment->answer = NULL;
        answer(assignment->answer_data, reply);
        destroy(assignment);
        return;
    }
    close_to_joiners(assignment);
    move(assignment, ASSIGNMENT_SAVING);
    assignment->reply = reply;
    assignment->dispatcher->saving++;
    assignment_save(assignment);
}

static bool disk_is_full(const Dispatcher *dispatcher)
{
    struct statvfs disk;
    return statvfs(dispatcher->state, &disk) == 0 &&
           ((gint64)(disk.f_bavail * disk.f_frsize) < NEARLY_FULL_BYTES ||
            (disk.f_files && !disk.f_favail));
}

/* A full disk is waited out. Any other fault of ours gets a few attempts, and then stands. */
static bool deserves_retry(Assignment *assignment, const char *cause)
{
    if (!assignment->answer && disk_is_full(assignment->dispatcher)) {
        dispatcher_pause(assignment->dispatcher, "the disk is full");
        return true;
    }
    if (++assignment->faults < MOST_ATTEMPTS)
        return true;
    g_warning("run %" G_GINT64_FORMAT ": a job failed %d times: %s", assignment->work.run,
              MOST_ATTEMPTS, cause);
    return false;
}

static void retry_or_fail(Assignment *assignment, const char *cause)
{
    if (!is_wanted(assignment) || deserves_retry(assignment, cause)) {
        assignment_enqueue(assignment, true);
        return;
    }
    g_autoptr(GError) error = g_error_new_literal(FAULT, FAULT_INTERNAL, cause);
    conclude(assignment, message_new_error(error));
}

static void send_to_worker(Assignment *assignment)
{
    cJSON *head = assignment->request->head;
    json_set_number(head, "id", assignment->id);
    json_set_flag(head, "long", assignment->ticket.is_long);
    json_set_number(head, "memory_mb", assignment->memory_mb);
    json_set_number(head, "cores", assignment->told_cores = assignment->ticket.cores);
    json_set_number(head, "most_cores", assignment->ticket.is_long ? assignment->seat->cores : 1);
    if (assignment->resume)
        json_set_copy(head, "resume", assignment->resume);
    move(assignment, ASSIGNMENT_SENT);
    /* Replies come in the order of sending. */
    g_queue_remove(&assignment->seat->jobs, assignment);
    g_queue_push_tail(&assignment->seat->jobs, assignment);
    link_send_message(assignment->seat->link, assignment->request);
    watchdog_watch(assignment, json_get(head, "options"));
}

static bool load_input(Db *db, void *data, GError **error)
{
    Assignment *assignment = data;
    if (!assignment->request)
        assignment->request = queue_load_job(db, &assignment->work);
    return assignment->request || fault(error, FAULT_INTERNAL, "the task is no longer stored");
}

static void on_loaded(void *data, const GError *error)
{
    Assignment *assignment = data;
    Dispatcher *dispatcher = assignment->dispatcher;
    bool sendable = !error && is_wanted(assignment) && assignment->seat && assignment->seat->tools;
    if (sendable)
        send_to_worker(assignment);
    if (!assignment->answer)
        g_clear_pointer(&assignment->request, message_free);
    if (sendable)
        return;
    if (assignment->seat)
        leave_seat(assignment);
    if (error)
        retry_or_fail(assignment, error->message);
    else
        assignment_enqueue(assignment, true);
    dispatcher_fill_seats(dispatcher);
}

void assignment_start(Assignment *assignment, Seat *seat)
{
    Dispatcher *dispatcher = assignment->dispatcher;
    move(assignment, ASSIGNMENT_LOADING);
    assignment->seat = seat;
    assignment->progress = (Progress){0};
    assignment->memory_mb = dispatcher_memory_for(dispatcher, seat, assignment->ticket.hungry);
    g_queue_push_tail(&seat->jobs, assignment);
    if (assignment->ticket.is_long)
        seat->machine->reserved_mb += assignment->memory_mb;
    /* The first run to ask for it may have been cancelled and pruned. */
    if (assignment->waiters->len) {
        const Work *first = &g_array_index(assignment->waiters, Work, 0);
        assignment->work.task = first->task;
        assignment->work.slot = first->slot;
    }
    store_call(dispatcher->store, STORE_FEED, load_input, on_loaded, assignment);
}

static bool is_unavailable(const cJSON *error)
{
    return json_is(error, "kind", "unavailable");
}

static bool is_our_fault(const cJSON *error)
{
    return json_is(error, "kind", "internal") || is_unavailable(error);
}

static void keep_stages(Assignment *assignment, cJSON *reply)
{
    if (!assignment->stages)
        assignment->stages = cJSON_CreateArray();
    json_move_items(json_get(reply, "stages"), assignment->stages);
}

/* Whether the reply asks for, or deserves, another attempt. */
static bool plans_another_attempt(Assignment *assignment, cJSON *reply)
{
    const cJSON *failure = outcomes_find_error(reply, is_our_fault);
    if (json_flag(reply, "hungry") && !assignment->ticket.hungry) {
        assignment->ticket.hungry = assignment->ticket.is_long = true;
        return true;
    }
    if (json_get(reply, "resume")) {
        cJSON_Delete(assignment->resume);
        assignment->resume = cJSON_DetachItemFromObjectCaseSensitive(reply, "resume");
        assignment->ticket.is_long = true;
        return true;
    }
    if (!failure || deserves_retry(assignment, json_text(failure, "detail")))
        return failure != NULL;
    while ((failure = outcomes_find_error(reply, is_unavailable)))
        json_set_text((cJSON *)failure, "kind", "internal");
    return false;
}

void assignment_replied(Assignment *assignment, Message *reply)
{
    g_free(assignment->worker);
    g_free(assignment->tools);
    assignment->worker = g_strdup(assignment->seat->name);
    assignment->tools = g_strdup(assignment->seat->tools);
    leave_seat(assignment);
    keep_stages(assignment, reply->head);
    if (is_wanted(assignment) && !plans_another_attempt(assignment, reply->head)) {
        conclude(assignment, reply);
        return;
    }
    message_free(reply);
    assignment_enqueue(assignment, false);
}

void assignment_lost(Assignment *assignment, const char *charge)
{
    leave_seat(assignment);
    if (assignment->state == ASSIGNMENT_LOADING)
        return;
    if (charge)
        retry_or_fail(assignment, charge);
    else
        assignment_enqueue(assignment, true);
}

void assignment_abandon(Assignment *assignment)
{
    Dispatcher *dispatcher = assignment->dispatcher;
    close_to_joiners(assignment);
    if (assignment->state == ASSIGNMENT_WAITING) {
        scheduler_withdraw(&assignment->ticket);
        destroy(assignment);
    } else if (dispatcher->closed && assignment->seat) {
        assignment_lost(assignment, NULL);
    } else if (assignment->state == ASSIGNMENT_SENT && assignment->seat && assignment->seat->link) {
        g_autoptr(Message) cancel = message_new("cancel");
        json_set_number(cancel->head, "id", assignment->id);
        link_send_message(assignment->seat->link, cancel);
        watchdog_expect_cancel(assignment);
    }
}
