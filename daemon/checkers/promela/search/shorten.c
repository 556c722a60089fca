#include "checkers/promela/search/shorten.h"

#include "checkers/promela/search/parallel.h"
#include "checkers/spin/parallel/program.h"

#include <string.h>

#define SHORT_ENOUGH 16 /* steps of the model */
#define PATIENCE 0.05   /* seconds */
#define TABLE_BITS 16
#define MOST_TRIES 6

/* The effort of a breadth-first search, which grows with what there is to gain. */
#define FEW_STATES 50000
#define STATES_PER_STEP 200
#define MOST_QUICK_STATES 1000000
#define MOST_STATES 4000000
#define STATES_PER_SECOND 1e6 /* at the least, unless steps are very costly */

typedef struct {
    Pan *pan;
    GBytes *trail;
    gint64 length;
} Best;

static const char *last_line(GBytes *trail)
{
    size_t size;
    const char *text = g_bytes_get_data(trail, &size);
    const char *before = size > 1 ? memrchr(text, '\n', size - 1) : NULL;
    return before ? before + 1 : text;
}

/* Each line of a trail starts with its depth. */
static gint64 trail_length(GBytes *trail)
{
    return g_ascii_strtoll(last_line(trail), NULL, 10);
}

/* Takes the last search's trail if it is better. Otherwise the report is `before` again. */
static bool adopt(Best *best, PanReport before, bool ended)
{
    Pan *pan = best->pan;
    PanOutcome outcome = pan->report.outcome;
    bool violates = pan_is_violation(outcome) &&
                    (outcome != PAN_BAD_INDEX || pan->subject->goal == GOAL_SAFETY);
    g_autoptr(GBytes) trail = ended && (outcome == before.outcome || violates)
                                  ? job_read(pan->job, VERIFIER_TRAIL, NULL)
                                  : NULL;
    if (!trail || trail_length(trail) >= best->length) {
        pan_report_clear(&pan->report);
        pan->report = before;
        return false;
    }
    pan->report.states = before.states;
    pan->report.depth = before.depth;
    pan_report_clear(&before);
    g_bytes_unref(best->trail);
    best->length = trail_length(trail);
    best->trail = g_steal_pointer(&trail);
    return true;
}

static PanReport set_report_aside(Pan *pan)
{
    PanReport before = pan->report;
    pan->report = (PanReport){.outcome = PAN_CONFUSED};
    return before;
}

static bool was_breadth_first(const Pan *pan)
{
    return strstr(pan->output, "\n" PARALLEL_SHORTEST);
}

/* Returns whether it got as far as a finding. */
static bool try_breadth_first(Best *best, bool reduce, gint64 states)
{
    Pan *pan = best->pan;
    PanReport before = set_report_aside(pan);
    ParallelSearch search = {.reduce = reduce,
                             .most_depth = best->length,
                             .most_states = states,
                             .patience = PATIENCE + (double)states / STATES_PER_SECOND};
    bool ended = parallel_search_run(pan, &search, NULL);
    adopt(best, before, ended);
    return ended && was_breadth_first(pan);
}

/* Reduction reaches further, but hurries processes through steps that the violation does not need.
 */
static bool search_breadth_first(Best *best)
{
    const Pan *pan = best->pan;
    bool tried = pan->by_parallel, near = was_breadth_first(pan);
    gint64 states = CLAMP(best->length * STATES_PER_STEP, FEW_STATES,
                          pan->job->quick ? MOST_QUICK_STATES : MOST_STATES);
    if (!parallel_search_reduces(pan))
        return tried || try_breadth_first(best, false, states);
    return try_breadth_first(best, false, FEW_STATES) || near || tried ||
           (parallel_search_suits(pan) && try_breadth_first(best, true, states));
}

/* Between a depth limit that found nothing and the best trail. */
static void bisect_depth(Best *best, gint64 enough)
{
    Pan *pan = best->pan;
    gint64 fruitless = 0;
    for (int i = 0; i < MOST_TRIES && best->length - fruitless > enough / 2; i++) {
        gint64 depth = MIN((fruitless + best->length) / 2, 8 * MAX(fruitless, enough));
        PanReport before = set_report_aside(pan);
        PanRun run = {.depth = depth, .table_bits = TABLE_BITS, .patience = PATIENCE};
        if (!adopt(best, before, pan_run(pan, &run, NULL)))
            fruitless = depth;
    }
}

GBytes *shorten_trail(Pan *pan)
{
    GBytes *trail = job_read(pan->job, VERIFIER_TRAIL, NULL);
    if (!trail)
        return NULL;
    Best best = {pan, trail, trail_length(trail)};
    Goal goal = pan->subject->goal;
    gint64 enough =
        goal == GOAL_SAFETY || goal == GOAL_ACCEPTANCE ? SHORT_ENOUGH : 2 * SHORT_ENOUGH;
    if (best.length > enough && !(parallel_search_suits(pan) && search_breadth_first(&best)) &&
        !pan->by_parallel)
        bisect_depth(&best, enough);
    return best.trail;
}
