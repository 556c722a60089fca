/* Runs the real spin, compilers and pan. */
#include "checkers/trace/decide.h"
#include "checkers/trace/flat.h"
#include "ltl_random.h"
#include "ltl_samples.h"

#define PREDICATES 3
#define LASSOS 8

typedef struct {
    char *folder, *cache;
    Config *config;
    cJSON *toolset;
    Site site;
    Message *request;
    Job *job;
    GRand *random;
    GPtrArray *lassos;
    GArray *questions;
} Fixture;

static void set_up(Fixture *fixture, const void *settings_text)
{
    g_autoptr(cJSON) settings = cJSON_Parse(settings_text);
    fixture->folder = g_dir_make_tmp("trace-XXXXXX", NULL);
    fixture->cache = g_build_filename(fixture->folder, "cache", NULL);
    fixture->config = config_from_json(settings, NULL);
    fixture->toolset = tools_probe(fixture->config);
    fixture->site = (Site){.config = fixture->config,
                           .toolset = fixture->toolset,
                           .scratch = fixture->folder,
                           .cache = fixture->cache};
    fixture->request = message_new("open");
    json_set_flag(fixture->request->head, "long", true);
    json_set_object(fixture->request->head, "options");
    fixture->job = job_new(&fixture->site, fixture->request, NULL);
    fixture->random = g_rand_new_with_seed(2027);
    fixture->lassos = g_ptr_array_new_with_free_func((GDestroyNotify)ltl_lasso_free);
    fixture->questions = trace_questions_new();
}

static void tear_down(Fixture *fixture, G_GNUC_UNUSED const void *settings)
{
    g_array_unref(fixture->questions);
    g_ptr_array_unref(fixture->lassos);
    g_rand_free(fixture->random);
    job_free(fixture->job);
    message_free(fixture->request);
    cJSON_Delete(fixture->toolset);
    config_free(fixture->config);
    folder_remove(fixture->folder);
    g_free(fixture->cache);
    g_free(fixture->folder);
}

static void ask(Fixture *fixture, const Ltl *formula, LtlLasso *taken)
{
    g_ptr_array_add(fixture->lassos, taken);
    trace_questions_add(fixture->questions, formula, taken);
}

static const TraceQuestion *decide(Fixture *fixture)
{
    g_autoptr(GError) error = NULL;
    trace_decide(fixture->job, fixture->questions, &error);
    g_assert_no_error(error);
    return (const TraceQuestion *)fixture->questions->data;
}

/* A question on which pan and the evaluator differ has an error. Returns how many hold. */
static unsigned decide_without_errors(Fixture *fixture)
{
    const TraceQuestion *answers = decide(fixture);
    unsigned held = 0;
    for (guint i = 0; i < fixture->questions->len; i++) {
        g_assert_no_error(answers[i].error);
        held += answers[i].holds;
    }
    return held;
}

static unsigned count_pan_runs(const Fixture *fixture)
{
    unsigned runs = 0;
    json_each (stage, fixture->job->stages)
        runs += strstr(json_text(stage, "command"), "-pan -a -c0") != NULL;
    return runs;
}

static void test_agreement(Fixture *fixture, G_GNUC_UNUSED const void *settings)
{
    g_autoptr(LtlPool) pool = random_pool(PREDICATES);
    for (unsigned i = 0; i < 3000; i++) {
        const Ltl *formula = random_formula(fixture->random, pool, 1 + i % 18, true);
        for (unsigned j = 0; j < LASSOS; j++)
            ask(fixture, formula, random_lasso(fixture->random, PREDICATES, 1 + j));
    }
    unsigned held = decide_without_errors(fixture), asked = fixture->questions->len;
    g_assert_cmpuint(held, >, asked / 4);
    g_assert_cmpuint(held, <, asked * 3 / 4);
    g_assert_cmpuint(count_pan_runs(fixture), >, 0);
}

static void test_one_process(Fixture *fixture, G_GNUC_UNUSED const void *settings)
{
    g_autoptr(LtlPool) pool = sample_pool("a");
    ask(fixture, sample_formula(pool, "[] (a -> X !a)"), sample_lasso("1 1|0"));
    ask(fixture, sample_formula(pool, "[] (a -> X !a)"), sample_lasso("0|1 0"));
    ask(fixture, sample_formula(pool, "true"), sample_lasso("0|0"));
    ask(fixture, sample_formula(pool, "false"), sample_lasso("0|0"));
    g_assert_cmpuint(decide_without_errors(fixture), ==, 2);
    g_assert_cmpuint(count_pan_runs(fixture), ==, 1);
}

static void test_flat_form(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    g_autoptr(LtlPool) pool = random_pool(PREDICATES);
    for (unsigned i = 0; i < 2000; i++) {
        const Ltl *formula = random_formula(random, pool, 1 + i % 20, true);
        g_autoptr(LtlLasso) lasso = random_lasso(random, PREDICATES, 4);
        g_autoptr(TraceFlat) flat = trace_flat_new(formula);
        g_autoptr(LtlLasso) wider = trace_flat_lasso(flat, lasso, NULL, NULL);
        guint helpers = flat->helped->len;
        for (guint helper = 0; helper < helpers; helper++)
            g_assert_true(sample_holds(flat->parts->pdata[helper], wider));
        g_assert_true(sample_holds(flat->parts->pdata[helpers], wider) ==
                      sample_holds(formula, lasso));
        if (!helpers)
            continue;

        /* A wrong value from the evaluator would break its helper's definition. */
        guint helper = g_rand_int_range(random, 0, helpers), atom = PREDICATES + helper;
        size_t moment = g_rand_int_range(random, 0, lasso->length);
        ltl_lasso_set(wider, moment, atom, !ltl_lasso_get(wider, moment, atom));
        g_assert_false(sample_holds(flat->parts->pdata[helper], wider));
    }
}

/* Each predicate is 0 at a moment of its own, except that `spared` never is. */
static LtlLasso *dropouts(unsigned predicates, unsigned spared)
{
    LtlLasso *lasso = ltl_lasso_new(predicates, 1, predicates);
    for (size_t t = 0; t < lasso->length; t++)
        for (unsigned atom = 0; atom < predicates; atom++)
            ltl_lasso_set(lasso, t, atom, atom == spared || t != atom + 1);
    return lasso;
}

static void test_exponential(Fixture *fixture, G_GNUC_UNUSED const void *settings)
{
    g_autoptr(LtlPool) pool = random_pool(64);
    g_autofree char *some_stays = sample_chain("[] p#", " || ", 64);
    g_autofree char *nested = g_strdup_printf("[] (p5 -> X (%s))", some_stays);
    for (const char **text = (const char *[]){some_stays, nested, NULL}; *text; text++) {
        ask(fixture, sample_formula(pool, *text), dropouts(64, 40));
        ask(fixture, sample_formula(pool, *text), dropouts(64, 64));
    }
    g_assert_cmpuint(decide_without_errors(fixture), ==, 2);
    g_assert_true(g_array_index(fixture->questions, TraceQuestion, 0).holds);
    g_assert_true(g_array_index(fixture->questions, TraceQuestion, 2).holds);
}

/* The automaton awaits the five in turn, so the search goes round the loop several times. */
static void test_depth_grows(Fixture *fixture, G_GNUC_UNUSED const void *settings)
{
    g_autoptr(LtlPool) pool = sample_pool("a b c d e");
    LtlLasso *lasso = ltl_lasso_new(5, 1, 301);
    for (unsigned atom = 0; atom < 5; atom++)
        ltl_lasso_set(lasso, 300 - 10 * atom, atom, true);
    ask(fixture, sample_formula(pool, "!([]<>a && []<>b && []<>c && []<>d && []<>e)"), lasso);
    g_assert_cmpuint(decide_without_errors(fixture), ==, 0);
    g_assert_cmpuint(count_pan_runs(fixture), >, 1);
}

static void ask_with_one_long_trace(Fixture *fixture, LtlPool *pool, size_t length)
{
    for (unsigned i = 0; i < 200; i++)
        ask(fixture, sample_formula(pool, "<> a"),
            i == 150 ? ltl_lasso_new(1, 1, length) : sample_lasso(i % 2 ? "0|1" : "0|0"));
}

static void assert_only_long_trace_fails(Fixture *fixture, const char *words)
{
    const TraceQuestion *answers = decide(fixture);
    g_assert_error(answers[150].error, FAULT, FAULT_LIMIT);
    g_assert_nonnull(strstr(answers[150].error->message, words));
    for (unsigned i = 0; i < 200; i++)
        g_assert_true(i == 150 || (!answers[i].error && answers[i].holds == i % 2));
}

static void test_depth_cap(Fixture *fixture, G_GNUC_UNUSED const void *settings)
{
    g_autoptr(LtlPool) pool = sample_pool("a");
    json_set_number(json_get(fixture->request->head, "options"), "depth", 30);
    ask_with_one_long_trace(fixture, pool, 100);
    assert_only_long_trace_fails(fixture, "verify stage exceeded its depth limit of 30");
}

static void test_memory_limit(Fixture *fixture, G_GNUC_UNUSED const void *settings)
{
    g_autoptr(LtlPool) pool = sample_pool("a");
    ask_with_one_long_trace(fixture, pool, 300000);
    assert_only_long_trace_fails(fixture, "verify stage exceeded its memory limit of 32 MB");
}

static void add(const char *path, const char *settings, void (*test)(Fixture *, const void *))
{
    g_test_add(path, Fixture, settings, set_up, test, tear_down);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add("/trace/agreement/tcc", "{\"quick_cc\": \"tcc\"}", test_agreement);
    add("/trace/agreement/gcc", "{\"quick_cc\": null}", test_agreement);
    add("/trace/one-process", "{}", test_one_process);
    add("/trace/exponential", "{}", test_exponential);
    add("/trace/depth-grows", "{}", test_depth_grows);
    add("/trace/depth-cap", "{}", test_depth_cap);
    add("/trace/memory-limit", "{\"limits\": {\"verify\": {\"memory_mb\": 32}}}",
        test_memory_limit);
    g_test_add_func("/trace/flat-form", test_flat_form);
    return g_test_run();
}
