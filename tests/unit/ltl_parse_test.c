#include "ltl/parse.h"
#include "ltl/print.h"
#include "ltl_random.h"
#include "ltl_samples.h"

#include <string.h>

typedef const char *const Pair[2];

static void assert_readings(LtlPool *pool, const Pair *cases, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const Ltl *formula = sample_formula(pool, cases[i][0]);
        g_autofree char *grouped = ltl_print_grouped(formula);
        g_autofree char *minimal = ltl_print(formula);
        g_assert_cmpstr(grouped, ==, cases[i][1]);
        g_assert_true(sample_formula(pool, grouped) == formula);
        g_assert_true(sample_formula(pool, minimal) == formula);
    }
}

static void assert_refused(LtlPool *pool, const char *text, Fault code, const char *cause)
{
    g_autoptr(GError) error = NULL;
    g_assert_null(ltl_parse(pool, text, NULL, &error));
    g_assert_error(error, FAULT, (int)code);
    if (!strstr(error->message, cause))
        g_error("%.100s: got \"%s\", wanted \"%s\"", text, error->message, cause);
}

static void test_precedence(void)
{
    static Pair CASES[] = {
        {"a -> b -> c", "(a -> b) -> c"},
        {"a <-> b -> c", "(a <-> b) -> c"},
        {"a U b W c V a", "((a U b) W c) V a"},
        {"[] a U b", "([] a) U b"},
        {"a || b && c U a", "a || (b && (c U a))"},
        {"!a == b U c", "((!a) == b) U c"},
        {"a + b * c <= 1", "(a + (b * c)) <= 1"},
        {"a | b ^ c & a != b << 1", "a | (b ^ (c & (a != (b << 1))))"},
        {"[] a;\n", "[] a"},
        {"a<-1", "a < (-1)"},
        {"a - (b - c)", "a - (b - c)"},
        {"X!a&&<>[]b", "(X (!a)) && (<> ([] b))"},
        {"always eventually a implies next b", "([] (<> a)) -> (X b)"},
        {"a until b weakuntil c release skip", "((a U b) W c) V true"},
        {"a stronguntil b equivalent false", "(a U b) <-> false"},
        {"GF a /\\ F(b R c) \\/ XX a", "(([] (<> a)) && (<> (b V c))) || (X (X a))"},
        {"a /* first */ && // second\r\n b", "a && b"},
    };
    g_autoptr(LtlPool) pool = sample_pool("a b c");
    assert_readings(pool, CASES, G_N_ELEMENTS(CASES));
}

static void test_typography(void)
{
    static Pair CASES[] = {
        {"□(a → ◇b) ∧ ○¬a ∨ b ↔ a", "((([] (a -> (<> b))) && (X (!a))) || b) <-> a"},
        {"☐◻\uFE0F◊⋄♢a", "[] ([] (<> (<> (<> a))))"},
        {"\uFEFFa\u00A0–>\u200B\u202Fb", "a -> b"},
        {"a <—> b ⇒ a ⇔ b", "((a <-> b) -> a) <-> b"},
        {"a − b ≤ 1 ≠ （a ≥ b）", "((a - b) <= 1) != (a >= b)"},
        {"[ ] < > 𝑎", "[] (<> a)"},
        {"и\u0306", "й"},
    };
    g_autoptr(LtlPool) pool = sample_pool("a b й");
    assert_readings(pool, CASES, G_N_ELEMENTS(CASES));
}

static void test_declared_names(void)
{
    static Pair CASES[] = {
        {"G U F", "G U F"},
        {"GF && next && always", "GF && next && always"},
        {"init U done -> long && now", "(init U done) -> (long && now)"},
        {"[] (готов -> X $1)", "[] (готов -> (X $1))"},
    };
    g_autoptr(LtlPool) pool = sample_pool("G F R GF next always init done long now готов $1");
    assert_readings(pool, CASES, G_N_ELEMENTS(CASES));
    assert_refused(pool, "G init", FAULT_SYNTAX, "column 3: expected an operator");
    assert_refused(pool, "init R done", FAULT_SYNTAX, "column 6: expected an operator");
    g_autoptr(LtlPool) letters = sample_pool("X U");
    g_assert_cmpint(sample_formula(letters, "X && U")->left->op, ==, LTL_ATOM);
    g_assert_cmpint(sample_formula(letters, "U U X")->op, ==, LTL_UNTIL);
    g_assert_cmpint(sample_formula(letters, "X X")->op, ==, LTL_NEXT);
    g_assert_cmpint(sample_formula(letters, "X U")->op, ==, LTL_NEXT);
    g_assert_cmpint(sample_formula(letters, "X U X")->op, ==, LTL_UNTIL);
    g_assert_true(ltl_is_name("готов_$2"));
    g_assert_false(ltl_is_name("2a") || ltl_is_name("a b") || ltl_is_name("") ||
                   ltl_is_name("\xff"));
}

static void test_errors(void)
{
    static Pair CASES[] = {
        {" ", "column 1: the formula is empty"},
        {"a &&", "column 5: expected a predicate or `(`, but the formula ends"},
        {"□ ◇ z", "column 5: `z` is not a declared predicate; the predicates are `a`, `b`"},
        {"a &&\n  (b", "line 2, column 5: expected an operator or the `)` that closes the `(` at "
                       "line 2, column 3"},
        {"a)", "column 2: this `)` closes nothing"},
        {"a => b", "column 3: unexpected `=>`; write `->`"},
        {"a <=> b", "write `<->`"},
        {"a; b", "column 2: unexpected `;`"},
        {"a = b", "write `==`"},
        {"a --> b", "write `->`"},
        {"Xa", "write `X a`"},
        {"aUb", "put spaces around `U`"},
        {"a and b", "did you mean `&&`?"},
        {"A", "did you mean `a`?"},
        {"а", "retype it as `a`"},
        {"Х a", "retype it as `X`"},
        {"[] a > 0", "column 6: a temporal operator cannot stand under `>`; write `[] (a > 0)`"},
        {"[] <> a + b <= 1 && a", "write `[] <> (a + b <= 1)`"},
        {"[] a & <> b", "write `&&`"},
        {"a / b", "column 3: division by zero: `b` can be 0"},
        {"a % 0", "division by zero: `0` is 0"},
        {"1 << a - b", "undefined shift"},
        {"1 >> 32", "undefined shift"},
        {"a < 2147483648", "the largest int"},
        {"a \x1b b", "unexpected character U+001B"},
        {"a \xff", "column 3: the text is not UTF-8"},
        {"a /* b", "never closed"},
        {"a'", "`X a`"},
    };
    g_autoptr(LtlPool) pool = sample_pool("a b");
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++)
        assert_refused(pool, CASES[i][0], FAULT_SYNTAX, CASES[i][1]);
}

static bool declares_f_and_x(const char *name, G_GNUC_UNUSED void *data)
{
    return strcmp(name, "F") == 0 || strcmp(name, "x") == 0;
}

static void test_promela(void)
{
    static Pair CASES[] = {
        {"[](len(q)>0 -> <>p@cs)", "[] ((len(q) > 0) -> (<> p@cs))"},
        {"p[1]@cs U p[i+1]:x ≥ s.f[2].g", "p[1]@cs U (p[i + 1]:x >= s.f[2].g)"},
        {"(p@cs -> p:x) && q?[m, 1] && q??[m(_),eval(x)]",
         "(p@cs -> p:x) && q?[m,1] && q??[m(_),eval(x)]"},
        {"G(F == 'a' || x<-1)", "[] ((F == 'a') || (x < -1))"},
        {"(c -> 1 : 2) == (c -> x : y)", "(c -> 1 : 2) == (c -> x : y)"},
        {"!empty(q) W nfull(q) && enabled(1) || timeout",
         "(((!empty(q)) W nfull(q)) && enabled(1)) || timeout"},
        {"!x == - -y", "!x == -(-y)"},
    };
    g_autoptr(LtlPool) pool = ltl_pool_new_promela(declares_f_and_x, NULL);
    assert_readings(pool, CASES, G_N_ELEMENTS(CASES));
    assert_refused(pool, "[] x > 0", FAULT_SYNTAX, "write `[] (x > 0)`");
    assert_refused(pool, "a[<> x]", FAULT_SYNTAX, "cannot stand inside");
    assert_refused(pool, "empty(q) == 1", FAULT_SYNTAX, "use len()");
    assert_refused(pool, "q?m", FAULT_SYNTAX, "cannot receive");
    assert_refused(pool, "x } init { skip", FAULT_SYNTAX, "column 3: unexpected character `}`");
    assert_refused(pool, "[] Xx", FAULT_SYNTAX, "write `X x`");
    assert_refused(pool, "[] х", FAULT_SYNTAX, "retype it as `x`");
    g_autofree char *lowered = ltl_print(sample_formula(pool, "!!x + (a -> b) > x / y"));
    g_assert_cmpstr(lowered, ==, "!(!x) + ((!(a)) || (b)) > x / y");
}

static bool surprises(const char *text)
{
    g_autoptr(LtlPool) pool = sample_pool("a b c");
    bool surprising = false;
    g_assert_nonnull(ltl_parse(pool, text, &surprising, NULL));
    return surprising;
}

static void test_surprise(void)
{
    g_assert_true(surprises("a -> b -> c"));
    g_assert_true(surprises("a U b U c"));
    g_assert_true(surprises("[] a U b"));
    g_assert_true(surprises("a || b && c"));
    g_assert_false(surprises("(a -> b) -> c"));
    g_assert_false(surprises("[] (a && b && c -> X !a)"));
}

static void test_limits(void)
{
    g_autoptr(LtlPool) pool = sample_pool("a");
    g_autofree char *flat = sample_chain("a", " && ", LTL_MAX_OPERATORS + 1);
    g_autofree char *printed = ltl_print_grouped(sample_formula(pool, flat));
    g_assert_cmpstr(printed, ==, flat);
    g_autofree char *longer = g_strconcat(flat, " && a", NULL);
    assert_refused(pool, longer, FAULT_LIMIT, "more than 10000 operators");

    g_autofree char *nots = g_strnfill(LTL_MAX_NESTING, '!');
    g_autofree char *deep = g_strconcat(nots, "a", NULL);
    g_autofree char *grouped = ltl_print_grouped(sample_formula(pool, deep));
    g_assert_cmpuint(sample_formula(pool, grouped)->nesting, ==, LTL_MAX_NESTING);
    static const char *const TOO_DEEP[] = {"(", "!", "X", "a U ", "a||a&&a U a|a^a&a==a<a+a*(",
                                           "a["};
    g_autoptr(LtlPool) promela = ltl_pool_new_promela(NULL, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(TOO_DEEP); i++) {
        g_autofree char *start = sample_chain(TOO_DEEP[i], "", 5000);
        g_autofree char *text = g_strconcat(start, " a", NULL);
        assert_refused(promela, text, FAULT_LIMIT, "nested more than 500");
    }
    g_autofree char *huge = g_strnfill(LTL_MAX_TEXT_BYTES + 1, ' ');
    assert_refused(pool, huge, FAULT_LIMIT, "longer than");
}

static void test_round_trip(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(LtlPool) pool = random_pool(3);
    for (unsigned i = 0; i < 3000; i++) {
        const Ltl *formula = random_formula(random, pool, 1 + i % 25, true);
        g_autofree char *text = ltl_print(formula);
        g_assert_true(sample_formula(pool, text) == formula);
    }
}

/* Any jumble of tokens is either refused or read as something that prints and reads back. */
static void test_jumbles(void)
{
    g_auto(GStrv) pieces = g_strsplit(
        "a b X U G ( ( ) ) [ ] [] <> ! - + / << < == && -> : ? @ . , 1 0 ' empty ◇", " ", -1);
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    g_autoptr(LtlPool) predicates = sample_pool("a b");
    g_autoptr(LtlPool) promela = ltl_pool_new_promela(NULL, NULL);
    for (unsigned i = 0; i < 60000; i++) {
        LtlPool *pool = i % 2 ? promela : predicates;
        g_autoptr(GString) text = g_string_new(NULL);
        for (int left = g_rand_int_range(random, 1, 8); left > 0; left--)
            g_string_append_printf(text, "%s ",
                                   pieces[g_rand_int_range(random, 0, (int)g_strv_length(pieces))]);
        g_autoptr(GError) error = NULL;
        const Ltl *formula = ltl_parse(pool, text->str, NULL, &error);
        g_assert_true(!formula != !error);
        g_autofree char *printed = formula ? ltl_print(formula) : NULL;
        g_assert_true(!formula || sample_formula(pool, printed) == formula);
    }
}

static void test_rename(void)
{
    g_autoptr(LtlPool) from = sample_pool("x y");
    g_autoptr(LtlPool) to = sample_pool("a b c");
    const Ltl *renamed =
        ltl_rename(sample_formula(from, "x U X (y + 2 > x)"), to, (unsigned[]){2, 0});
    g_assert_true(renamed == sample_formula(to, "c U X (a + 2 > c)"));
    g_assert_true(renamed->has_next);
    g_autofree char *cut = ltl_print_short(renamed, 6);
    g_assert_cmpstr(cut, ==, "c U X…");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/ltl/parse/precedence", test_precedence);
    g_test_add_func("/ltl/parse/typography", test_typography);
    g_test_add_func("/ltl/parse/declared-names", test_declared_names);
    g_test_add_func("/ltl/parse/errors", test_errors);
    g_test_add_func("/ltl/parse/promela", test_promela);
    g_test_add_func("/ltl/parse/surprise", test_surprise);
    g_test_add_func("/ltl/parse/limits", test_limits);
    g_test_add_func("/ltl/parse/round-trip", test_round_trip);
    g_test_add_func("/ltl/parse/jumbles", test_jumbles);
    g_test_add_func("/ltl/parse/rename", test_rename);
    return g_test_run();
}
