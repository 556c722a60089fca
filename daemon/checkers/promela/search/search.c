#include "checkers/promela/search/search.h"

#include "checkers/promela/search/parallel.h"

#include <string.h>

#define FIRST_DEPTH 10000 /* pan's own */
#define SHALLOW_DEPTH 100
#define BYTES_PER_STEP 64 /* of pan's stack */
#define DEFAULT_VECTOR 1024
#define LARGEST_VECTOR (16 << 20)
#define LARGEST_NFAIR 64
#define LARGEST_FIRST_TABLE 25

/* Seconds of CPU time. */
#define FULL_SEARCH_PATIENCE 0.04
#define PATIENT_SECONDS 0.5 /* about what the optimising compiler would take */
#define LAST_LOOK_PATIENCE 1.0
#define WORTH_OPTIMISING 3.0 /* a shorter time limit would go to the compiler */

/* The first two are quick. The last alone has the optimising compiler. */
typedef enum { RUNG_FULL, RUNG_REDUCED, RUNG_PATIENT, RUNG_LONG } Rung;

typedef struct {
    Pan *pan;
    Rung rung, last_rung;
    bool reducible;
    bool hands_over;            /* to our own search, after the first rung */
    bool unoptimised;           /* the optimising compiler has met a limit */
    bool out_of_time, too_deep; /* the limit that ended it, if it was one of these */
    gint64 depth, depth_cap;
    StageLimits limits;
} Search;

static gint64 depth_for_share(const Search *search, int share)
{
    gint64 steps = search->limits.memory_mb * MIB / share / BYTES_PER_STEP;
    return MIN(MIN(steps, G_MAXINT), search->depth_cap);
}

/* The table starts with a sixteenth of the memory at most, and pan enlarges it by itself. */
static int table_bits(const Search *search)
{
    if (search->rung < RUNG_LONG)
        return search->rung == RUNG_FULL ? 14 : 18;
    int bits = (int)g_bit_storage(search->limits.memory_mb * MIB / 16 / sizeof(void *)) - 1;
    return MIN(bits, LARGEST_FIRST_TABLE);
}

static bool run(Search *search, GError **error)
{
    Pan *pan = search->pan;
    bool optimise = search->rung == RUNG_LONG && search->limits.seconds >= WORTH_OPTIMISING &&
                    !search->unoptimised;
    pan->build.tier = optimise ? VERIFIER_OPTIMISED : VERIFIER_QUICK;
    pan->build.reduce = search->reducible && search->rung > RUNG_FULL;
    /* At pan's own depth it searches on, as an endless model may have a shallow violation. */
    PanRun settings = {
        .depth = search->depth,
        .stop_at_depth = search->depth < search->depth_cap &&
                         (search->depth > FIRST_DEPTH || search->rung > RUNG_FULL),
        .table_bits = table_bits(search),
        .patience = search->rung == RUNG_LONG      ? 0
                    : search->rung == RUNG_PATIENT ? PATIENT_SECONDS
                    : search->rung == RUNG_FULL && (search->reducible || search->hands_over)
                        ? FULL_SEARCH_PATIENCE
                        : STAGE_QUICK_SECONDS,
    };
    pan->by_parallel = false;
    if (pan_run(pan, &settings, error))
        return true;
    /* The quick compiler's verifier is slower, but may still finish. And a crash is no limit. */
    if (!g_error_matches(*error, FAULT, FAULT_LIMIT) ||
        (pan->built ? pan->report.outcome != PAN_CRASHED : !optimise))
        return false;
    g_clear_error(error);
    search->unoptimised = true;
    pan->job->hungry = false;
    return pan->built || run(search, error);
}

static bool run_parallel(Search *search, GError **error)
{
    Pan *pan = search->pan;
    ParallelSearch settings = {.reduce = true,
                               .most_depth = search->depth_cap < G_MAXINT64 ? search->depth_cap : 0,
                               .patience = pan->job->quick ? STAGE_QUICK_SECONDS : 0};
    pan->by_parallel = true;
    if (parallel_search_run(pan, &settings, error))
        return true;
    /* It has spent its time on a hunt, or on looking for something worse than an error. */
    PanOutcome outcome = pan->report.outcome;
    if (!g_error_matches(*error, FAULT, FAULT_LIMIT) || !pan->module_vector ||
        (outcome > PAN_TOO_MANY && outcome != PAN_OUT_OF_MEMORY))
        return false;
    g_clear_error(error);
    return true;
}

static bool postpone(const Search *search, GError **error)
{
    cJSON *resume = cJSON_CreateObject();
    json_set_flag(resume, "long_search", true);
    json_set_number(resume, "vector", search->pan->build.vector);
    json_set_number(resume, "nfair", search->pan->build.nfair);
    return job_postpone(search->pan->job, resume, error);
}

static bool climb(Search *search, GError **error)
{
    search->rung = search->rung == RUNG_FULL && search->reducible && !search->hands_over
                       ? RUNG_REDUCED
                       : MAX(search->rung + 1, RUNG_PATIENT);
    search->depth = MAX(search->depth, depth_for_share(search, 8));
    return search->rung < RUNG_PATIENT || search->last_rung < RUNG_LONG ||
           !search->pan->job->quick || postpone(search, error);
}

static bool deepen(Search *search, GError **error)
{
    search->too_deep = search->depth >= search->depth_cap;
    if (search->too_deep)
        return fault(error, FAULT_LIMIT, "the search reached --depth %" G_GINT64_FORMAT,
                     search->depth_cap);
    for (int share = 8; share >= 2; share /= 4)
        if (depth_for_share(search, share) > search->depth) {
            search->depth = depth_for_share(search, share);
            return true;
        }
    return stage_out_of_memory(search->pan->job, STAGE_VERIFY, error);
}

/* pan names only the size that it had reached, so the next try leaves room. */
static bool widen(Pan *pan, GError **error)
{
    int tried = MAX(pan->build.vector, pan->by_parallel ? pan->module_vector : DEFAULT_VECTOR);
    gint64 size = 2 * MAX(tried * 2, pan->report.vector);
    pan->build.vector = (int)MIN((size + 7) / 8 * 8, LARGEST_VECTOR + 1);
    return size <= LARGEST_VECTOR ||
           fault(error, FAULT_LIMIT, "one state needs more than %d MB", LARGEST_VECTOR >> 21);
}

/* Prepares the next run after one that gave no answer. */
static bool adjust(Search *search, GError **error)
{
    Pan *pan = search->pan;
    switch (pan->report.outcome) {
    case PAN_NEEDS_DEPTH:
        search->depth = pan->by_parallel ? search->depth_cap : search->depth;
        return deepen(search, error);
    case PAN_NEEDS_VECTOR:
        return widen(pan, error);
    case PAN_OUT_OF_MEMORY:
        return stage_out_of_memory(pan->job, STAGE_VERIFY, error);
    case PAN_NEEDS_NFAIR:
        pan->build.nfair = 2 * MAX(pan->build.nfair, 2);
        if (pan->build.nfair <= 2 * LARGEST_NFAIR)
            return true;
        break;
    case PAN_NEEDS_FULL_SEARCH:
        search->reducible = false;
        pan->misdeclared |=
            strstr(pan->report.message, "xr ") || strstr(pan->report.message, "xs ");
        if (pan->build.reduce)
            return true;
        break;
    case PAN_INTERRUPTED:
        if (pan->by_parallel && pan->job->quick)
            return postpone(search, error);
        if (search->rung < RUNG_LONG && !pan->by_parallel)
            return climb(search, error);
        break;
    default:
        break;
    }
    return fault(error, FAULT_INTERNAL, "the search gave no verdict: %s", pan->report.message);
}

static bool run_to_answer(Search *search, GError **error)
{
    Pan *pan = search->pan;
    while (search->rung <= search->last_rung) {
        search->hands_over = search->hands_over && parallel_search_suits(pan);
        bool parallel = search->hands_over && search->rung > RUNG_FULL;
        if (!(parallel ? run_parallel : run)(search, error)) {
            search->out_of_time = stage_ran_out_of_time(pan->job);
            return false;
        }
        PanOutcome outcome = pan->report.outcome;
        if (parallel && pan->parallel_refused) {
            search->rung = RUNG_FULL;
        } else if (outcome == PAN_CRASHED && search->hands_over) {
            search->rung = RUNG_REDUCED;
        } else if (outcome < PAN_NEEDS_DEPTH) {
            break;
        } else if (!adjust(search, error)) {
            return false;
        }
    }
    return true;
}

/* A search too large to finish may have gone down one branch and missed a violation near the
 * start. Without one, the report is again that of the large search. */
static bool take_last_look(Search *search)
{
    Pan *pan = search->pan;
    gint64 states = pan->report.states, reached = pan->report.depth;
    for (gint64 depth = SHALLOW_DEPTH; depth <= FIRST_DEPTH && depth < reached; depth *= 100) {
        PanRun settings = {.depth = depth, .table_bits = 18, .patience = LAST_LOOK_PATIENCE};
        if (pan_run(pan, &settings, NULL) && pan_is_violation(pan->report.outcome))
            return true;
    }
    pan->report.states = states;
    pan->report.depth = reached;
    return false;
}

static bool explain_limit(const Search *search, GError **error)
{
    const PanReport *report = &search->pan->report;
    g_autoptr(GError) cause = g_steal_pointer(error);
    const char *advice =
        search->too_deep                 ? "raise --depth, or leave it out"
        : report->states < SHALLOW_DEPTH ? "look for a loop that never ends inside d_step or atomic"
        : report->depth > report->states / 10 * 9
            ? "look for a counter that grows without bound, or use smaller types"
        : search->out_of_time
            ? "raise --timeout, or use fewer processes, shorter channels and more atomic steps"
            : "use fewer processes, shorter channels, smaller types and more atomic steps";
    if (!report->states)
        return fault(error, FAULT_LIMIT, "no verdict: %s; %s", cause->message,
                     search->out_of_time ? advice : "make the state smaller");
    return fault(error, FAULT_LIMIT,
                 "no verdict: %s after %" G_GINT64_FORMAT " states (depth %" G_GINT64_FORMAT
                 "); %s",
                 cause->message, report->states, report->depth, advice);
}

/* `pan -a -f` can miss a run that ends or deadlocks, so those get a search of their own. */
static bool run_all(Search *search, GError **error)
{
    Pan *pan = search->pan;
    if (!run_to_answer(search, error))
        return false;
    if (pan->by_parallel || !pan->fair || pan->subject->goal == GOAL_PROGRESS ||
        pan->report.outcome != PAN_HOLDS)
        return true;
    gint64 states = pan->report.states, depth = pan->report.depth;
    bool answered = pan_keep_to_finite_runs(pan, error) && run_to_answer(search, error);
    pan->report.states = MAX(pan->report.states, states);
    pan->report.depth = MAX(pan->report.depth, depth);
    return answered;
}

static Search search_of(Pan *pan, Rung last_rung)
{
    gint64 cap = json_int(pan->job->options, "depth", 0);
    cap = cap > 0 ? cap : G_MAXINT64;
    return (Search){
        .pan = pan,
        .last_rung = last_rung,
        .reducible = pan->subject->reducible && !strstr(pan->header, "#define HAS_BADELSE"),
        .depth = MIN(FIRST_DEPTH, cap),
        .depth_cap = cap,
        .limits = stage_limits(pan->job, STAGE_VERIFY),
    };
}

/* pan's depth is that of its own way to a state, so a cap on it keeps its meaning only with pan. */
static void choose_searcher(Search *search)
{
    const Pan *pan = search->pan;
    const cJSON *options = pan->job->options;
    bool asked = json_is(options, "search", "parallel");
    search->hands_over = !json_is(options, "search", "pan") && parallel_search_suits(pan) &&
                         (asked || search->depth_cap == G_MAXINT64);
    if (search->hands_over && asked)
        search->rung = RUNG_REDUCED;
}

bool search_decide(Pan *pan, GError **error)
{
    Search search = search_of(pan, RUNG_LONG);
    choose_searcher(&search);
    const cJSON *resume = json_get(pan->job->check, "resume");
    resume = json_first(resume) ? resume : pan->job->resume;
    if (json_flag(resume, "long_search")) {
        search.rung = RUNG_PATIENT;
        search.depth = depth_for_share(&search, 8);
        pan->build.vector = (int)json_int(resume, "vector", 0);
        pan->build.nfair = (int)json_int(resume, "nfair", 0);
    }
    if (run_all(&search, error))
        return true;
    if (!g_error_matches(*error, FAULT, FAULT_LIMIT) ||
        !(pan->by_parallel ? pan->module_vector : !!pan->built))
        return false;
    if (pan->by_parallel || !take_last_look(&search))
        return explain_limit(&search, error);
    pan->job->hungry = false;
    g_clear_error(error);
    return true;
}

bool search_briefly(Pan *pan, GError **error)
{
    Search search = search_of(pan, RUNG_REDUCED);
    return run_all(&search, error);
}
