#include "grading/marks.h"

#include <math.h>
#include <string.h>

#define OWN_PROPERTIES "the student's own module defines the properties that are checked"

double marks_tidy(double score)
{
    return score < 1000 ? round(score * 1e12) / 1e12 : round(score * 1e9) / 1e9;
}

const char *marks_problem_name(Problem problem)
{
    static const char *const NAMES[] = {NULL, "invalid", "ambiguous", "undecided", "held"};
    return NAMES[problem];
}

static void set_problem(Mark *mark, Problem problem, const char *detail)
{
    mark->problem = problem;
    mark->score = problem == PROBLEM_UNDECIDED ? NAN : 0;
    g_string_assign(mark->detail, detail);
}

/* The first reason is the one that is told. */
static void hold(Mark *mark, const char *doubt)
{
    mark->problem = PROBLEM_HELD;
    if (!mark->doubt)
        mark->doubt = g_strdup(doubt);
}

static void score_own_tests(const Terms *terms, const OwnTests *own, Mark *mark)
{
    if (own->mutants < 0)
        return;
    double earned =
        own->mutants ? (double)own->exposed / own->mutants : own->agreeing > 0 && !own->wrong;
    mark->for_tests = marks_tidy(terms->test_points * earned);
    g_string_append_printf(mark->detail, "; own tests expose %d of %d typical mistakes",
                           own->exposed, own->mutants);
    if (!mark->arithmetic->len)
        g_string_printf(mark->arithmetic, "%g for the formula", mark->score);
    g_string_append_printf(mark->arithmetic, " + %g test points x %d/%d mistakes exposed",
                           terms->test_points, own->exposed, own->mutants);
    mark->score += terms->test_points * earned;
}

static const char *preposition_of(const char *relation)
{
    return strcmp(relation, "incomparable") == 0 ? "with" : "than";
}

static void mark_formula(const Terms *terms, const Findings *findings, Mark *mark)
{
    if (strcmp(findings->relation, "equivalent") == 0) {
        g_string_append(mark->detail, "equivalent to the reference");
        mark->score = terms->points;
        return;
    }
    TraceCount accepted = findings->accepted, rejected = findings->rejected;
    g_string_printf(mark->detail,
                    "%s %s the reference; accepts %d of %d true traces and rejects %d of %d false "
                    "ones",
                    findings->relation, preposition_of(findings->relation), accepted.right,
                    accepted.all, rejected.right, rejected.all);
    mark->score = terms->points * (terms->partial * MAX(0, accepted.share + rejected.share - 1));
    g_string_printf(mark->arithmetic,
                    "%g points x %g at most for a wrong formula x max(0, %.3g of the true traces + "
                    "%.3g of the false ones - 1)",
                    terms->points, terms->partial, accepted.share, rejected.share);
}

static void mark_open(const Terms *terms, const Findings *findings, Mark *mark)
{
    const OwnTests *own = &findings->own;
    const char *flaw = findings->constant ? "the formula is constant"
                       : own->any_failing ? "not all of its own tests pass"
                       : own->expected_true == 0 || own->expected_true == own->count
                           ? "its own tests do not cover both outcomes"
                           : NULL;
    g_string_append(mark->detail, flaw ? flaw : "its own tests pass and cover both outcomes");
    mark->confirm = !flaw;
    mark->score = flaw ? 0 : terms->points;
}

static const TestResult *test_at(const Findings *findings, guint index)
{
    return &g_array_index(findings->tests, TestResult, index);
}

static const TestResult *find_undecided(const Findings *findings)
{
    for (guint i = 0; i < findings->tests->len; i++)
        if (test_at(findings, i)->status == TEST_UNDECIDED)
            return test_at(findings, i);
    return NULL;
}

/* A flaw of the student's own text that keeps every test from starting. */
static const TestResult *find_invalid(const Findings *findings)
{
    const TestResult *flaw = NULL;
    for (guint i = 0; i < findings->tests->len; i++) {
        const TestResult *test = test_at(findings, i);
        if (test->status != TEST_REFUSED)
            return NULL;
        if (!flaw && (test->blames_answer || !test->name))
            flaw = test;
    }
    return flaw;
}

static bool could_not_run(const TestResult *test)
{
    return test->status == TEST_REFUSED || (test->status == TEST_CRASHED && !test->blames_answer);
}

static void note_suspicions(const TestResult *test, Mark *mark)
{
    /* A deadlock would otherwise pass for the proof that a state can be reached. */
    if (test->status == TEST_PASSED && test->violation &&
        g_strcmp0(test->kind, test->violation) != 0)
        g_ptr_array_add(mark->notes,
                        g_strdup_printf("%s: the violation is of the kind %s, but the reference's "
                                        "is %s",
                                        test->name, test->kind, test->violation));
    for (guint i = 0; i < test->suspicions->len; i++)
        g_ptr_array_add(mark->notes,
                        g_strdup_printf("%s: %s", test->name, (char *)test->suspicions->pdata[i]));
}

/* Returns the share of the credit that the student's own property earns. */
static double judge_property(const Terms *terms, const Findings *findings, Mark *mark)
{
    const char *relation = findings->relation;
    Behaviour behaviour = findings->behaviour;
    if (g_strcmp0(relation, "equivalent") == 0) {
        g_string_append(mark->detail, "the property is equivalent to the reference");
        return 1;
    }
    g_string_append(mark->detail, "the property");
    if (relation)
        g_string_append_printf(mark->detail, " is %s %s the reference", relation,
                               preposition_of(relation));
    else if (behaviour.doubt)
        g_string_append(mark->detail, " is not known to be right");
    else if (behaviour.lenient)
        g_string_append(mark->detail, " accepts a behaviour that the reference rejects");
    if (behaviour.doubt) {
        if (!relation)
            hold(mark, behaviour.doubt);
        return 0;
    }
    bool differs = relation || behaviour.lenient;
    if (!behaviour.holds) {
        g_string_append_printf(mark->detail, "%s fails on a right model", differs ? ", and" : "");
        return 0;
    }
    g_string_append_printf(mark->detail,
                           "%s holds on a right model and fails on %d of %d broken ones",
                           differs ? "; it" : "", behaviour.caught, behaviour.broken);
    if (!differs && behaviour.caught == behaviour.broken)
        return 1;
    g_string_printf(mark->arithmetic,
                    "the property earns %g at most for a wrong one x %d/%d broken models caught; ",
                    terms->partial, behaviour.caught, behaviour.broken);
    return terms->partial * behaviour.caught / behaviour.broken;
}

/* A property weighs as much as a test of one point. */
static void mark_model(const Terms *terms, const Findings *findings, Mark *mark)
{
    int passed = 0, count = findings->tests->len;
    bool has_property = terms->kind == EXERCISE_PROPERTY;
    double earned = has_property ? judge_property(terms, findings, mark) : 0, worth = has_property;
    const TestResult *gate = NULL, *unrun = NULL;
    bool weighted = false, surely_nothing = false, unprofiled = false;
    guint first_suspicion = mark->notes->len;
    for (guint i = 0; i < findings->tests->len; i++) {
        const TestResult *test = test_at(findings, i);
        bool pass = test->status == TEST_PASSED;
        passed += pass;
        earned += pass ? test->points : 0;
        worth += test->points;
        weighted |= test->points != 1;
        gate = !gate && !pass && test->required ? test : gate;
        unrun = !unrun && could_not_run(test) ? test : unrun;
        surely_nothing |= !pass && test->required && !could_not_run(test);
        unprofiled |= !test->profiled;
        note_suspicions(test, mark);
    }
    if (terms->own_properties && unprofiled)
        g_ptr_array_add(mark->notes, g_strdup(OWN_PROPERTIES));

    if (count)
        g_string_append_printf(mark->detail, "%spasses %d of %d tests", has_property ? "; " : "",
                               passed, count);
    mark->score = gate || earned == 0 ? 0 : terms->points * earned / worth;
    if (gate)
        g_string_append_printf(mark->detail, ", but not the required test %s", gate->name);
    else
        g_string_append_printf(mark->arithmetic, "%g points x %g/%g %s", terms->points, earned,
                               worth,
                               has_property ? "of the weight"
                               : weighted   ? "of the tests' weight"
                                            : "tests passed");

    if (unrun && !surely_nothing) {
        g_autofree char *doubt = g_strdup_printf("the test %s cannot run on this answer: %s",
                                                 unrun->name, unrun->detail);
        hold(mark, doubt);
    }
    if (mark->score > 0 && mark->notes->len > first_suspicion)
        hold(mark, mark->notes->pdata[first_suspicion]);
}

static void compute(const Terms *terms, const Findings *findings, Mark *mark)
{
    const TestResult *invalid = find_invalid(findings), *undecided = find_undecided(findings);
    if (terms->kind == EXERCISE_MANUAL) {
        g_string_append(mark->detail, "marked by hand");
        hold(mark, "it waits for the teacher's mark");
    } else if (invalid) {
        set_problem(mark, PROBLEM_INVALID, invalid->detail);
    } else if (undecided) {
        set_problem(mark, PROBLEM_UNDECIDED, undecided->detail);
    } else if (findings->ambiguity) {
        set_problem(mark, PROBLEM_AMBIGUOUS, findings->ambiguity);
    } else if (terms->kind >= EXERCISE_MODEL) {
        mark_model(terms, findings, mark);
    } else {
        (terms->kind == EXERCISE_OPEN ? mark_open : mark_formula)(terms, findings, mark);
        score_own_tests(terms, &findings->own, mark);
    }
}

Mark marks_for(const Terms *terms, const Findings *findings)
{
    Mark mark = {.score = NAN,
                 .for_tests = NAN,
                 .detail = g_string_new(NULL),
                 .arithmetic = g_string_new(NULL),
                 .notes = g_ptr_array_new_with_free_func(g_free)};
    for (guint i = 0; i < findings->notes->len; i++)
        g_ptr_array_add(mark.notes, g_strdup(findings->notes->pdata[i]));
    compute(terms, findings, &mark);
    mark.score = marks_tidy(mark.score);
    if (mark.score >= marks_tidy(terms->points + terms->test_points))
        g_string_truncate(mark.arithmetic, 0);
    return mark;
}

void mark_clear(Mark *mark)
{
    g_string_free(mark->detail, true);
    g_string_free(mark->arithmetic, true);
    g_free(mark->doubt);
    g_ptr_array_unref(mark->notes);
}
