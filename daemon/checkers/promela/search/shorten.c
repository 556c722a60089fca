#include "checkers/promela/search/shorten.h"

#include <string.h>

#define SHORT_ENOUGH 16 /* steps of the model */
#define PATIENCE 0.05   /* seconds */
#define TABLE_BITS 16
#define MOST_TRIES 6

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

/* Breadth first, pan ends the trail of a deadlock with the last move that it tried in vain. */
static GBytes *read_trail(const Pan *pan)
{
    g_autoptr(GBytes) trail = job_read(pan->job, VERIFIER_TRAIL, NULL);
    if (!trail || !pan->build.breadth_first || pan->report.outcome != PAN_DEADLOCK)
        return g_steal_pointer(&trail);
    const char *text = g_bytes_get_data(trail, NULL);
    size_t size = last_line(trail) - text;
    return g_bytes_new_take(g_strndup(text, size), size);
}

static bool try_within(Best *best, gint64 depth)
{
    Pan *pan = best->pan;
    PanReport before = pan->report;
    pan->report = (PanReport){.outcome = PAN_CONFUSED};
    PanRun run = {.depth = depth, .table_bits = TABLE_BITS, .patience = PATIENCE};
    g_autoptr(GBytes) trail =
        pan_run(pan, &run, NULL) && pan->report.outcome == before.outcome ? read_trail(pan) : NULL;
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

/* With these features, pan's breadth-first search has rules of its own. */
static bool suits_breadth_first(const Pan *pan)
{
    bool rendezvous = !strstr(pan->header, "#define SYNC\t0");
    return !pan->subject->cycles && !strstr(pan->header, "#define HAS_UNLESS") &&
           !strstr(pan->header, "#define HAS_PRIORITY") &&
           !(rendezvous && pan->report.outcome == PAN_DEADLOCK);
}

GBytes *shorten_trail(Pan *pan)
{
    GBytes *trail = read_trail(pan);
    if (!trail)
        return NULL;
    Best best = {pan, trail, trail_length(trail)};
    Goal goal = pan->subject->goal;
    gint64 enough =
        goal == GOAL_SAFETY || goal == GOAL_ACCEPTANCE ? SHORT_ENOUGH : 2 * SHORT_ENOUGH;
    if (best.length <= enough)
        return trail;

    PanBuild build = pan->build;
    bool shortest = false;
    if (suits_breadth_first(pan)) {
        pan->build = (PanBuild){.breadth_first = true, .vector = build.vector};
        shortest = try_within(&best, best.length + 2);
        pan->build.breadth_first = false;
    }
    /* A bisection of the depth limit, between one that found nothing and the best trail. */
    gint64 fruitless = 0;
    for (int i = 0; !shortest && i < MOST_TRIES && best.length - fruitless > enough / 2; i++) {
        gint64 depth = MIN((fruitless + best.length) / 2, 8 * MAX(fruitless, enough));
        if (!try_within(&best, depth))
            fruitless = depth;
    }
    pan->build = build;
    return best.trail;
}
