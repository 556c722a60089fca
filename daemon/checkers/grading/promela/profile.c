#include "checkers/grading/promela/profile.h"

#include "checkers/grading/hollow.h"
#include "checkers/grading/promela/binding.h"
#include "checkers/grading/promela/census.h"
#include "checkers/grading/promela/probe.h"
#include "checkers/grading/promela/signals.h"

#define MOST_SIGNALS 12 /* of one test */
#define MOST_IN_A_SCENE 4

typedef struct {
    Prober prober;
    GPtrArray *varying; /* the atoms of all tests that take both values */
    bool has_formulas;
} Profiler;

static bool can(Profiler *profiler, const char *formula)
{
    return prober_find(&profiler->prober, formula) == PROBE_VIOLATED;
}

static bool try_goal(Profiler *profiler, cJSON *goals, char *formula, char *words)
{
    bool reached = can(profiler, formula);
    if (reached) {
        cJSON *goal = json_append_object(goals);
        json_set_text(goal, "formula", formula);
        json_set_text(goal, "words", words);
    }
    g_free(formula);
    g_free(words);
    return reached;
}

static void profile_signal(Profiler *profiler, const Signal *signal, cJSON *profile)
{
    const char *text = signal->text;
    cJSON *goals = json_get(profile, "goals");
    if (signal->number) {
        if (try_goal(profiler, goals, g_strdup_printf("<> (%s)", text),
                     g_strdup_printf("`%s` hold", text)))
            json_append_text(json_get(profile, "numbers"), signal->number);
        return;
    }
    bool varies =
        try_goal(profiler, goals, g_strdup_printf("[] <> (%s) && [] <> !(%s)", text, text),
                 g_strdup_printf("`%s` come and go again and again", text)) ||
        try_goal(profiler, goals, g_strdup_printf("<> (%s) && <> !(%s)", text, text),
                 g_strdup_printf("`%s` change", text));
    if (varies && !g_ptr_array_find_with_equal_func(profiler->varying, text, g_str_equal, NULL))
        g_ptr_array_add(profiler->varying, g_strdup(text));
}

static void profile_formula(Profiler *profiler, const char *text, cJSON *profile)
{
    g_autoptr(PmlModel) model = NULL;
    g_auto(Formula) formula = {0};
    if (!(model = probe_read(&profiler->prober.specimen, text, &formula)))
        return;
    json_set(profile, "macros", binding_macros(model));
    json_set_array(profile, "goals");
    json_set_array(profile, "numbers");
    cJSON *open = json_set_array(profile, "open");
    for (unsigned i = 0; i < ltl_atom_count(formula.pool); i++)
        if (!signals_is_decided(probe_atom(&formula, i)))
            json_append_text(open, ltl_atom_text(formula.pool, i));
    g_autoptr(GArray) signals = signals_of(&formula);
    for (guint i = 0; i < MIN(signals->len, MOST_SIGNALS); i++)
        profile_signal(profiler, &g_array_index(signals, Signal, i), profile);

    /* An answer's macro stands for these, and it need not have the reference's variables. */
    json_each (name, json_get(profiler->prober.specimen.job->task, "bind"))
        if (cJSON_IsString(name) && strstr(text, name->valuestring) &&
            g_hash_table_contains(model->source->definitions, name->valuestring))
            profile_signal(profiler, &(Signal){name->valuestring, NULL}, profile);
}

static void add_scenes(Profiler *profiler, cJSON *profile)
{
    cJSON *scenes = json_set_array(profile, "scenes");
    guint count = MIN(profiler->varying->len, MOST_IN_A_SCENE);
    for (guint values = 0; count > 1 && values < 1U << count; values++) {
        g_autoptr(GString) scene = g_string_new(NULL);
        for (guint i = 0; i < count; i++)
            g_string_append_printf(scene, "%s%s(%s)", i ? " && " : "", values >> i & 1 ? "" : "!",
                                   (char *)profiler->varying->pdata[i]);
        g_autofree char *formula = g_strdup_printf("<> (%s)", scene->str);
        if (can(profiler, formula))
            json_append_text(scenes, formula);
    }
}

static char *describe_halts(Profiler *profiler)
{
    ProbeResult halts = prober_find(&profiler->prober, "<> timeout");
    if (halts != PROBE_VIOLATED)
        return halts == PROBE_HOLDS ? g_strdup("false") : NULL;
    GString *final = g_string_new("true");
    for (guint i = 0; i < MIN(profiler->varying->len, MOST_IN_A_SCENE); i++)
        for (const char *sign = "!"; sign; sign = *sign ? "" : NULL) {
            const char *atom = profiler->varying->pdata[i];
            g_autofree char *formula = g_strdup_printf("[] (timeout -> %s(%s))", sign, atom);
            if (prober_run(&profiler->prober, (Probe){.formula = formula}) == PROBE_HOLDS)
                g_string_append_printf(final, " && %s(%s)", sign, atom);
        }
    return g_string_free(final, false);
}

static void profile_safety(Profiler *profiler, const Test *test, Census census, cJSON *profile)
{
    Prober *prober = &profiler->prober;
    if (census.processes > 1 && (!test->expected || !profiler->has_formulas))
        json_set_flag(profile, "company", true);
    if (!test->expected) {
        ProbeResult result = prober_run(prober, (Probe){.variant = {.kind = VARIANT_HOPEFUL}});
        json_set_flag(profile, "waits", result == PROBE_UNCHANGED || result == PROBE_DEADLOCK);
        return;
    }
    /* Beside formulas, an assertion that no race can break is the teacher's own business. */
    if ((json_flag(profile, "guarded") || !profiler->has_formulas) &&
        prober_run(prober, (Probe){.variant = {.kind = VARIANT_FAILING}}) == PROBE_VIOLATED)
        json_set_flag(profile, "asserts", true);
    if (census.uses_timeout)
        return;
    g_autofree char *final = describe_halts(profiler);
    json_set_text(profile, "final", final);
    if (!profiler->has_formulas)
        try_goal(profiler, json_set_array(profile, "goals"), g_strdup("[] !timeout"),
                 g_strdup("it go on for ever"));
}

static void profile_purpose(Profiler *profiler, const Test *test, cJSON *profile)
{
    const char *formula = json_text(test->check, "formula");
    bool is_safety = json_is(test->check, "check", "safety");
    g_autoptr(PmlModel) model = probe_read(&profiler->prober.specimen, NULL, NULL);
    if (!model || (!formula && !is_safety))
        return;
    Census census = census_of(model);
    Probe sabotage = {formula, {.kind = VARIANT_UNSYNCHRONISED}, .finite = true};
    if (test->expected && (formula || census.has_assertions) &&
        prober_run(&profiler->prober, sabotage) == PROBE_VIOLATED) {
        json_set_flag(profile, "guarded", true);
        if (model->channels.count == 0)
            add_scenes(profiler, profile);
    }
    if (is_safety)
        profile_safety(profiler, test, census, profile);
}

static const Test *turn_to(Profiler *profiler, const Plan *plan, guint index)
{
    const Test *test = plan->tests->pdata[index];
    prober_turn_to(&profiler->prober, test);
    return test;
}

void profile_tests(Job *job, Plan *plan, Survey *survey)
{
    const cJSON *tests = json_get(json_get(plan->info, "resolved"), "tests");
    g_autoptr(GPtrArray) varying = g_ptr_array_new_with_free_func(g_free);
    Profiler profiler = {prober_new(job, survey), varying, false};
    guint index = 0;
    json_each (resolved, tests) {
        const char *formula = json_text(turn_to(&profiler, plan, index++)->check, "formula");
        cJSON *profile = json_set_object(resolved, "profile");
        profiler.has_formulas |= formula != NULL;
        if (formula)
            profile_formula(&profiler, formula, profile);
    }
    index = 0;
    json_each (resolved, tests)
        profile_purpose(&profiler, turn_to(&profiler, plan, index++),
                        json_get(resolved, "profile"));
    if (profiler.prober.unfinished)
        hollow_met_limit(plan);
    prober_clear(&profiler.prober);
}
