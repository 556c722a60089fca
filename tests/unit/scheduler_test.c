#include "schedule/scheduler.h"

#define SECOND G_USEC_PER_SEC

static const Vacancy CORE = {.fits_long = true, .fits_hungry = true};
static const Vacancy EXPRESS = {.express = true, .fits_long = true, .fits_hungry = true};

typedef struct {
    Scheduler *scheduler;
    GPtrArray *tickets;
    gint64 now;
} Lab;

static void set_up(Lab *lab, G_GNUC_UNUSED const void *unused)
{
    *lab = (Lab){scheduler_new(), g_ptr_array_new_with_free_func(g_free), SECOND};
}

static void tear_down(Lab *lab, G_GNUC_UNUSED const void *unused)
{
    for (guint i = 0; i < lab->tickets->len; i++) {
        Ticket *ticket = lab->tickets->pdata[i];
        if (ticket->share && ticket->started_us)
            scheduler_finish(ticket, lab->now);
        else if (ticket->share)
            scheduler_withdraw(ticket);
    }
    g_assert_cmpuint(scheduler_waiting(lab->scheduler), ==, 0);
    scheduler_free(lab->scheduler);
    g_ptr_array_unref(lab->tickets);
}

static Ticket *add(Lab *lab, int count, Ticket model)
{
    Ticket *ticket = NULL;
    while (count-- > 0) {
        ticket = g_memdup2(&model, sizeof model);
        g_ptr_array_add(lab->tickets, ticket);
        scheduler_add(lab->scheduler, ticket, false, lab->now);
    }
    return ticket;
}

static Ticket *next(Lab *lab, Vacancy vacancy)
{
    return scheduler_next(lab->scheduler, vacancy, lab->now);
}

static void users_share_cores_whatever_their_runs(Lab *lab, G_GNUC_UNUSED const void *unused)
{
    for (int run = 1; run <= 5; run++)
        add(lab, 10, (Ticket){.uid = 1, .run = run});
    add(lab, 10, (Ticket){.uid = 2, .run = 6});
    int held[7] = {0};
    for (int core = 0; core < 10; core++)
        held[next(lab, CORE)->run]++;
    const int fair[7] = {0, 1, 1, 1, 1, 1, 5};
    g_assert_cmpmem(held, sizeof held, fair, sizeof fair);
}

static void one_core_is_shared_by_time(Lab *lab, G_GNUC_UNUSED const void *unused)
{
    add(lab, 1000, (Ticket){.uid = 1, .run = 1});
    add(lab, 1000, (Ticket){.uid = 10, .run = 2});
    int seconds[11] = {0};
    while (lab->now < 400 * SECOND) {
        Ticket *ticket = next(lab, CORE);
        seconds[ticket->uid] += ticket->uid;
        lab->now += ticket->uid * SECOND;
        scheduler_finish(ticket, lab->now);
    }
    g_assert_cmpint(ABS(seconds[1] - seconds[10]), <=, 10);
}

static void express_is_kept_for_newcomers(Lab *lab, G_GNUC_UNUSED const void *unused)
{
    add(lab, 5, (Ticket){.uid = 1, .run = 1});
    add(lab, 5, (Ticket){.uid = 2, .run = 2, .is_long = true});
    g_assert_cmpint(next(lab, CORE)->uid, ==, 1);
    g_assert_cmpint(next(lab, CORE)->uid, ==, 2);
    g_assert_null(next(lab, EXPRESS));
    Ticket *quick = add(lab, 1, (Ticket){.uid = 2, .run = 3});
    g_assert_true(next(lab, EXPRESS) == quick);
}

static void priority_goes_first(Lab *lab, G_GNUC_UNUSED const void *unused)
{
    add(lab, 3, (Ticket){.uid = 1, .run = 1});
    add(lab, 3, (Ticket){.uid = 2, .run = 2});
    scheduler_set_priority(lab->scheduler, 2, 1);
    for (int i = 0; i < 3; i++)
        g_assert_cmpint(next(lab, CORE)->run, ==, 2);
    g_assert_cmpint(next(lab, CORE)->run, ==, 1);
}

static void memory_is_saved_up_for_a_hungry_job(Lab *lab, G_GNUC_UNUSED const void *unused)
{
    Ticket *hungry = add(lab, 1, (Ticket){.uid = 1, .run = 1, .is_long = true, .hungry = true});
    add(lab, 1, (Ticket){.uid = 2, .run = 2, .is_long = true});
    g_assert_null(next(lab, (Vacancy){0}));
    g_assert_null(next(lab, (Vacancy){.fits_long = true}));
    Ticket *quick = add(lab, 1, (Ticket){.uid = 3, .run = 3});
    g_assert_true(next(lab, (Vacancy){.fits_long = true}) == quick);
    g_assert_true(next(lab, CORE) == hungry);
}

static void random_traffic_keeps_the_rules(Lab *lab, G_GNUC_UNUSED const void *unused)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    g_autoptr(GPtrArray) running = g_ptr_array_new();
    unsigned waiting = 0;
    for (int step = 0; step < 50000; step++, lab->now += g_rand_int_range(random, 0, 1000)) {
        int run = g_rand_int_range(random, 1, 20), action = g_rand_int_range(random, 0, 4);
        if (action == 0) {
            add(lab, 1, (Ticket){run % 5, run, run % 2, .is_long = g_rand_boolean(random)});
            waiting++;
        } else if (action == 1 && running->len) {
            scheduler_finish(g_ptr_array_steal_index(running, run % running->len), lab->now);
        } else if (running->len < 6) {
            bool express = action == 2;
            Ticket *ticket = next(lab, express ? EXPRESS : CORE);
            g_assert_true(express || (ticket != NULL) == (waiting > 0));
            g_assert_false(express && ticket && ticket->is_long);
            if (ticket)
                g_ptr_array_add(running, ticket);
            waiting -= ticket != NULL;
        }
        g_assert_cmpuint(scheduler_waiting(lab->scheduler), ==, waiting);
    }
}

static void the_reserve_is_for_runs_that_are_shut_out(Lab *lab, G_GNUC_UNUSED const void *unused)
{
    Vacancy reserve = {.reserve = 3, .fits_long = true, .fits_another = true};
    Vacancy last = {.reserve = 3, .fits_long = true};
    add(lab, 5, (Ticket){.uid = 1, .run = 1, .is_long = true});
    g_assert_true(next(lab, CORE) && next(lab, CORE));
    add(lab, 1, (Ticket){.uid = 2, .run = 2});
    add(lab, 1, (Ticket){.uid = 3, .run = 3, .is_long = true, .hungry = true});
    g_assert_null(next(lab, reserve));

    for (int run = 4; run <= 5; run++)
        add(lab, 2, (Ticket){.uid = 1, .run = run, .is_long = true});
    g_assert_null(next(lab, last));
    g_assert_cmpint(next(lab, reserve)->run, ==, 4);
    g_assert_null(next(lab, reserve));
    Ticket *other = add(lab, 1, (Ticket){.uid = 2, .run = 2, .is_long = true});
    g_assert_null(next(lab, (Vacancy){.reserve = 3}));
    g_assert_true(next(lab, last) == other);
}

static void long_jobs_spread_shrink_and_take_turns(Lab *lab, G_GNUC_UNUSED const void *unused)
{
    Ticket *jobs[3];
    for (int i = 0; i < 3; i++) {
        add(lab, 1, (Ticket){.uid = i / 2, .run = i / 2, .is_long = true});
        jobs[i] = next(lab, CORE);
    }
    scheduler_divide(jobs, 1, 8, lab->now);
    g_assert_cmpint(jobs[0]->cores, ==, 8);
    scheduler_divide(jobs, 3, 8, lab->now);
    g_assert_true(jobs[0]->cores == 2 && jobs[1]->cores == 2 && jobs[2]->cores == 4);
    jobs[2]->solo = true;
    scheduler_divide(jobs, 3, 7, lab->now);
    g_assert_true(jobs[0]->cores == 3 && jobs[1]->cores == 3 && jobs[2]->cores == 1);

    int turns[3] = {0};
    for (int second = 0; second < 10; second++, lab->now += SECOND) {
        scheduler_divide(jobs, 3, 2, lab->now);
        for (int i = 0; i < 3; i++)
            turns[i] += jobs[i]->cores;
    }
    const int fair[3] = {5, 5, 10};
    g_assert_cmpmem(turns, sizeof turns, fair, sizeof fair);
}

#define ADD(test) g_test_add("/scheduler/" #test, Lab, NULL, set_up, test, tear_down)

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ADD(users_share_cores_whatever_their_runs);
    ADD(one_core_is_shared_by_time);
    ADD(express_is_kept_for_newcomers);
    ADD(priority_goes_first);
    ADD(memory_is_saved_up_for_a_hungry_job);
    ADD(the_reserve_is_for_runs_that_are_shut_out);
    ADD(long_jobs_spread_shrink_and_take_turns);
    ADD(random_traffic_keeps_the_rules);
    return g_test_run();
}
