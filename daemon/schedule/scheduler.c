/* Shares form a tree: the root, a child for each user with work, and below it one for each run
 * with work. The same choice is made at both levels. */
#include "schedule/scheduler.h"

/* Jobs that take turns on a core change over about this often. */
#define TURN_US 500000

typedef struct Share Share;

struct Share {
    gint64 id; /* a uid or a run */
    Share *parent;
    GQueue children;
    GList link; /* in the parent's children */

    unsigned waiting[2], running[2]; /* below here; by is_long */
    int cores;                       /* that those running hold */
    gint64 used_us, accounted_us;    /* core time, up to that moment */
    int priority;                    /* runs only */
    GQueue tickets[2];               /* runs only */
};

struct Scheduler {
    Share root;
};

static gint64 time_used(const Share *share, gint64 now_us)
{
    return share->used_us + share->cores * (now_us - share->accounted_us);
}

static Share *find_child(Share *parent, gint64 id)
{
    for (GList *link = parent->children.tail; link; link = link->prev)
        if (((Share *)link->data)->id == id)
            return link->data;
    return NULL;
}

/* A newcomer starts level with the least served: next in turn, but with no credit for idle time. */
static Share *obtain_child(Share *parent, gint64 id, gint64 now_us)
{
    Share *child = find_child(parent, id);
    if (child)
        return child;
    gint64 least = parent->children.head ? G_MAXINT64 : 0;
    for (GList *link = parent->children.head; link; link = link->next)
        least = MIN(least, time_used(link->data, now_us));
    child = g_new(Share, 1);
    *child = (Share){id, parent, .link = {.data = child}, .used_us = least, .accounted_us = now_us};
    g_queue_push_tail_link(&parent->children, &child->link);
    return child;
}

static void count_waiting(Ticket *ticket, int change)
{
    for (Share *share = ticket->share; share; share = share->parent)
        share->waiting[ticket->is_long] += change;
}

static void set_cores(Ticket *ticket, int cores, gint64 now_us)
{
    for (Share *share = ticket->share; share; share = share->parent) {
        share->used_us = time_used(share, now_us);
        share->accounted_us = now_us;
        share->cores += cores - ticket->cores;
    }
    ticket->used_us += ticket->cores * (now_us - ticket->accounted_us);
    ticket->accounted_us = now_us;
    ticket->cores = cores;
}

static void count_running(Ticket *ticket, int change, gint64 now_us)
{
    set_cores(ticket, change > 0, now_us);
    for (Share *share = ticket->share; share; share = share->parent)
        share->running[ticket->is_long] += change;
}

static void drop_if_idle(Share *share)
{
    while (share->parent && !share->running[false] && !share->running[true] &&
           !share->waiting[false] && !share->waiting[true]) {
        Share *parent = share->parent;
        g_queue_unlink(&parent->children, &share->link);
        g_free(share);
        share = parent;
    }
}

Scheduler *scheduler_new(void)
{
    return g_new0(Scheduler, 1);
}

void scheduler_free(Scheduler *scheduler)
{
    g_assert(g_queue_is_empty(&scheduler->root.children));
    g_free(scheduler);
}

void scheduler_add(Scheduler *scheduler, Ticket *ticket, bool urgent, gint64 now_us)
{
    Share *user = obtain_child(&scheduler->root, ticket->uid, now_us);
    Share *run = obtain_child(user, ticket->run, now_us);
    run->priority = ticket->priority;
    ticket->share = run;
    ticket->link = (GList){.data = ticket};
    (urgent ? g_queue_push_head_link : g_queue_push_tail_link)(&run->tickets[ticket->is_long],
                                                               &ticket->link);
    count_waiting(ticket, +1);
}

typedef struct {
    Vacancy vacancy;
    bool takes_long;
    gint64 now_us;
} Search;

/* Whether `a`, with work of priority `a_priority`, has the better claim. */
static bool goes_before(const Share *a, int a_priority, const Share *b, int b_priority,
                        gint64 now_us)
{
    if (a_priority != b_priority)
        return a_priority > b_priority;
    if (a->cores != b->cores)
        return a->cores < b->cores;
    return time_used(a, now_us) < time_used(b, now_us);
}

/* The last memory is kept for a user who has no long job going. */
static bool may_use_reserve(const Share *share, const Vacancy *vacancy)
{
    if (!share->waiting[true])
        return false;
    if (!share->parent->parent)
        return !share->running[true] ||
               (share->running[true] < vacancy->reserve && vacancy->fits_another);
    const Ticket *first = share->tickets[true].head->data;
    return !share->running[true] && (vacancy->fits_hungry || !first->hungry);
}

/* The run below `parent` that should be served, or NULL. */
static Share *choose_run(Share *parent, const Search *search)
{
    Share *best = NULL, *best_run = NULL;
    bool among_users = !parent->parent;
    for (GList *link = parent->children.head; link; link = link->next) {
        Share *child = link->data;
        if (!child->waiting[false] && !(search->takes_long && child->waiting[true]))
            continue;
        if ((among_users && search->vacancy.express && child->running[false]) ||
            (search->vacancy.reserve && !may_use_reserve(child, &search->vacancy)))
            continue;
        Share *run = among_users ? choose_run(child, search) : child;
        if (run && (!best ||
                    goes_before(child, run->priority, best, best_run->priority, search->now_us))) {
            best = child;
            best_run = run;
        }
    }
    return best_run;
}

static Ticket *choose(Scheduler *scheduler, const Search *search)
{
    Share *run = choose_run(&scheduler->root, search);
    return run ? g_queue_peek_head(&run->tickets[search->vacancy.reserve || !run->waiting[false]])
               : NULL;
}

static Ticket *find_next(Scheduler *scheduler, Vacancy vacancy, gint64 now_us)
{
    if (vacancy.reserve && !vacancy.fits_long)
        return NULL;
    Search search = {vacancy, !vacancy.express && vacancy.fits_long, now_us};
    Ticket *ticket = choose(scheduler, &search);
    /* No other long job may take the memory that this one waits for, or it could wait for ever. */
    if (ticket && ticket->hungry && !vacancy.fits_hungry) {
        search.takes_long = false;
        ticket = choose(scheduler, &search);
    }
    return ticket && !(vacancy.ahead && ticket->is_long) ? ticket : NULL;
}

bool scheduler_has_next(Scheduler *scheduler, Vacancy vacancy, gint64 now_us)
{
    return find_next(scheduler, vacancy, now_us);
}

Ticket *scheduler_next(Scheduler *scheduler, Vacancy vacancy, gint64 now_us)
{
    Ticket *ticket = find_next(scheduler, vacancy, now_us);
    if (!ticket)
        return NULL;
    g_queue_unlink(&ticket->share->tickets[ticket->is_long], &ticket->link);
    count_waiting(ticket, -1);
    count_running(ticket, +1, now_us);
    ticket->started_us = now_us;
    ticket->solo = false;
    return ticket;
}

/* Negative if the first, which holds `a_cores` and has had `a_us`, has the better claim. */
static gint64 compare_claims(int a_cores, gint64 a_us, int b_cores, gint64 b_us)
{
    return a_cores != b_cores ? a_cores - b_cores : a_us / TURN_US - b_us / TURN_US;
}

static bool deserves_core_before(const Ticket *a, const Ticket *b)
{
    const Share *a_run = a->share, *b_run = b->share;
    const Share *a_user = a_run->parent, *b_user = b_run->parent;
    gint64 order = (a->solo && a->cores) - (b->solo && b->cores);
    if (!order)
        order = b_run->priority - a_run->priority;
    if (!order)
        order = compare_claims(a_user->cores, a_user->used_us, b_user->cores, b_user->used_us);
    if (!order)
        order = compare_claims(a_run->cores, a_run->used_us, b_run->cores, b_run->used_us);
    return (order ? order : compare_claims(a->cores, a->used_us, b->cores, b->used_us)) < 0;
}

void scheduler_divide(Ticket **tickets, unsigned count, int cores, gint64 now_us)
{
    for (unsigned i = 0; i < count; i++)
        set_cores(tickets[i], 0, now_us);
    while (cores-- > 0) {
        Ticket *best = NULL;
        for (unsigned i = 0; i < count; i++)
            if (!best || deserves_core_before(tickets[i], best))
                best = tickets[i];
        if (best)
            set_cores(best, best->cores + 1, now_us);
    }
}

void scheduler_withdraw(Ticket *ticket)
{
    g_queue_unlink(&ticket->share->tickets[ticket->is_long], &ticket->link);
    count_waiting(ticket, -1);
    drop_if_idle(g_steal_pointer(&ticket->share));
}

void scheduler_finish(Ticket *ticket, gint64 now_us)
{
    count_running(ticket, -1, now_us);
    drop_if_idle(g_steal_pointer(&ticket->share));
}

void scheduler_set_priority(Scheduler *scheduler, gint64 run, int priority)
{
    for (GList *user = scheduler->root.children.head; user; user = user->next) {
        Share *share = find_child(user->data, run);
        if (share)
            share->priority = priority;
    }
}

unsigned scheduler_waiting(const Scheduler *scheduler)
{
    return scheduler->root.waiting[false] + scheduler->root.waiting[true];
}
