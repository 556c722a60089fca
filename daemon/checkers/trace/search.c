#include "checkers/trace/search.h"

#include "checkers/spin/verifier.h"
#include "checkers/trace/report.h"
#include "spind/text.h"
#include "worker/tool_cache.h"

/* pan clears its stack and its table before it starts, so both are sized for the input. */
#define STEPS_PER_MOMENT 6
#define LEAST_DEPTH 200
#define MOST_DEPTH 1000000000 /* pan reads -m as an int */
#define DEPTH_GROWTH 8
#define MOST_TABLE_BITS 21

/* pan keeps the states of all tests until it exits, so one run takes no more than this. */
#define PRODUCTS_PER_RUN 2000000

extern const char asset_trace_verifier_pml[];

static const char *const COMPILE_FLAGS[] = {"-DNOREDUCE", "-DNOFAIR", NULL};

typedef struct {
    Job *job;
    const char *program;
    const TraceBatch *batch;
    gint64 depth_cap;
} Searcher;

static bool run_pan(const Searcher *searcher, TraceSearch **searches, size_t count, gint64 depth,
                    TraceOutcome *outcomes, GError **error)
{
    guint64 products = 0;
    for (size_t i = 0; i < count; i++)
        products += searches[i]->products;
    /* Moving on to the next test takes two steps, and starting one takes a few. */
    g_autofree char *stack = g_strdup_printf("-m%" G_GINT64_FORMAT, depth + 2 * (gint64)count + 8);
    g_autofree char *table =
        g_strdup_printf("-w%u", CLAMP(g_bit_storage(products) + 1, 8, MOST_TABLE_BITS));
    g_autoptr(GBytes) input = trace_batch_input(searcher->batch, searches, count);
    Stage stage = {
        .kind = STAGE_VERIFY,
        .argv = WORDS(searcher->program, "-a", "-c0", "-n", stack, table),
        .input = input,
        .quick_seconds = STAGE_QUICK_SECONDS,
    };
    g_auto(ProcessResult) result = {0};
    if (!stage_run(searcher->job, &stage, &result, error))
        return false;
    if (trace_report_read(&result, outcomes, count, error))
        return true;
    if (!g_error_matches(*error, FAULT, FAULT_LIMIT))
        return false;
    g_clear_error(error);
    return stage_out_of_memory(searcher->job, STAGE_VERIFY, error);
}

static gint64 first_depth(TraceSearch **searches, size_t count)
{
    gint64 longest = 0;
    for (size_t i = 0; i < count; i++)
        longest = MAX(longest, searches[i]->test.length);
    return LEAST_DEPTH + STEPS_PER_MOMENT * longest;
}

/* Keeps the outcomes of the searches that stayed within `depth`. Moves the others to the front and
 * returns their number. */
static size_t keep_finished(TraceSearch **searches, const TraceOutcome *outcomes, size_t count,
                            gint64 depth)
{
    size_t unfinished = 0;
    for (size_t i = 0; i < count; i++)
        if (outcomes[i].depth >= depth)
            searches[unfinished++] = searches[i];
        else
            searches[i]->accepted = outcomes[i].accepted;
    return unfinished;
}

/* `searches` is scratch space. A run that hits a limit is halved until the guilty stand alone. */
static bool search_some(const Searcher *searcher, TraceSearch **searches, size_t count,
                        gint64 growth, GError **error)
{
    if (count == 0)
        return true;
    gint64 depth = MIN(first_depth(searches, count) * growth, searcher->depth_cap);
    g_autofree TraceOutcome *outcomes = g_new(TraceOutcome, count);
    if (run_pan(searcher, searches, count, depth, outcomes, error)) {
        size_t unfinished = keep_finished(searches, outcomes, count, depth);
        if (depth < searcher->depth_cap)
            return search_some(searcher, searches, unfinished, growth * DEPTH_GROWTH, error);
        for (size_t i = 0; i < unfinished; i++)
            fault(&searches[i]->error, FAULT_LIMIT,
                  "the verify stage exceeded its depth limit of %" G_GINT64_FORMAT
                  " steps; raise --depth or leave it out",
                  depth);
        return true;
    }
    if (!g_error_matches(*error, FAULT, FAULT_LIMIT))
        return false;
    if (count == 1) {
        searches[0]->error = g_steal_pointer(error);
        return true;
    }
    g_clear_error(error);
    size_t half = count / 2;
    return search_some(searcher, searches, half, growth, error) &&
           search_some(searcher, searches + half, count - half, growth, error);
}

static bool search_batch(const Searcher *searcher, GError **error)
{
    GArray *all = searcher->batch->searches;
    g_autofree TraceSearch **run = g_new(TraceSearch *, all->len);
    for (guint next = 0; next < all->len;) {
        size_t count = 0;
        for (guint64 products = 0; next < all->len && products < PRODUCTS_PER_RUN; count++) {
            run[count] = &g_array_index(all, TraceSearch, next++);
            products += run[count]->products;
        }
        if (!search_some(searcher, run, count, 1, error))
            return false;
    }
    return true;
}

/* A compiler can succeed and still write rubbish, which must not reach the cache: the new verifier
 * has to find that `[] a` accepts one trace and not another. */
static bool try_out(Job *job, GError **error)
{
    g_autoptr(LtlPool) pool = ltl_pool_new((const char *[]){"a"}, 1);
    g_autoptr(LtlLasso) always = ltl_lasso_new(1, 0, 1), never = ltl_lasso_new(1, 0, 1);
    ltl_lasso_set(always, 0, 0, true);
    g_autoptr(LtlBuchi) automaton =
        ltl_translate(ltl_unary(LTL_ALWAYS, ltl_atom(pool, 0)), NULL, error);
    g_autoptr(TraceBatch) batch = trace_batch_new();
    if (!automaton ||
        !trace_batch_add(batch, automaton, (const LtlLasso *[]){always, never}, 2, NULL, error))
        return false;

    TraceSearch *searches = &g_array_index(batch->searches, TraceSearch, 0);
    Searcher searcher = {job, VERIFIER_PROGRAM, batch, MOST_DEPTH};
    TraceOutcome outcomes[2];
    if (!run_pan(&searcher, (TraceSearch *[]){&searches[0], &searches[1]}, 2, LEAST_DEPTH, outcomes,
                 error))
        return false;
    return (outcomes[0].accepted && !outcomes[1].accepted) ||
           fault(error, FAULT_INTERNAL, "it gave a wrong answer to a known question");
}

static bool build_verifier(Job *job, G_GNUC_UNUSED const void *data, GError **error)
{
    if (verifier_generate(job, asset_trace_verifier_pml, NULL, error) &&
        verifier_compile(job, VERIFIER_QUICK, COMPILE_FLAGS, error) && try_out(job, error))
        return true;
    /* The model is ours, so whatever the tools say of it, the user's task is not at fault. */
    if (g_error_matches(*error, FAULT, FAULT_SYNTAX) || g_error_matches(*error, FAULT, FAULT_INPUT))
        (*error)->code = FAULT_INTERNAL;
    if (g_error_matches(*error, FAULT, FAULT_INTERNAL))
        g_prefix_error(error, "spin and the C compiler built no working verifier (try `spinctl "
                              "doctor`): ");
    return false;
}

bool trace_search_all(Job *job, TraceBatch *batch, GError **error)
{
    g_autofree char *flags = g_strjoinv(" ", (char **)COMPILE_FLAGS);
    g_autofree char *recipe = g_strconcat(flags, asset_trace_verifier_pml, NULL);
    g_autofree char *program = tool_cache_get(job, "pan", recipe, build_verifier, NULL, error);
    gint64 cap = json_int(job->options, "depth", 0);
    Searcher searcher = {job, program, batch, cap > 0 ? MIN(cap, MOST_DEPTH) : MOST_DEPTH};
    return program && search_batch(&searcher, error);
}
