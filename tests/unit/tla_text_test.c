#include "spind/formats.h"
#include "spind/tla_text.h"

#include <string.h>

static void assert_needs(const char *path, const char *text, const char *expected)
{
    g_autoptr(GBytes) content = g_bytes_new_static(text, strlen(text));
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    format_of(path)->scan(path, content, names);
    g_ptr_array_add(names, NULL);
    g_autofree char *joined = g_strjoinv(" ", (char **)names->pdata);
    g_assert_cmpstr(joined, ==, expected);
}

static void test_needed_files(void)
{
    assert_needs("lab/M.tla",
                 "prose EXTENDS Before\n"
                 "---- MODULE M ----\n"
                 "EXTENDS A, (* Not, *) B \\* , Nor\n, C\n"
                 "s == \"INSTANCE Quoted \\\" (*\"\n"
                 "I == INSTANCE D WITH x <- 1, y <- 2\n"
                 "---- MODULE Inner ----\nEXTENDS E\n====\n"
                 "(* INSTANCE Prose --algorithm M define J == INSTANCE F (* INSTANCE Old *) *)\n"
                 "LOCAL INSTANCE G\n"
                 "====\nEXTENDS After",
                 "M.cfg A.tla B.tla C.tla D.tla E.tla F.tla G.tla");
    assert_needs("M.tla",
                 "\uFEFF----MODULE\u00A0M----\rEXTENDS\u00A0A,\u3000B\r====", "M.cfg A.tla B.tla");
    assert_needs("M.tla", "\xff no module", "M.cfg");
    assert_needs("t.json", "{\"model\": \"M.jar\", \"tests\": [{\"config\": \"M.CLASS\"}]}", "");
}

static void test_clean(void)
{
    g_autofree char *clean =
        tla_text_clean("\uFEFFa\u00A0\"\\\"\u00A0\"\u200B\u00A0\r\nb\r\"\n\u00A0");
    g_assert_cmpstr(clean, ==, "a \"\\\"\u00A0\" \nb\n\"\n ");
}

static void test_algorithm(void)
{
    static const struct {
        const char *text;
        unsigned end;
    } CASES[] = {
        {"---- MODULE M ----\n(* --algorithm A\n(* x *)\n*)\n====", 4},
        {"---- MODULE M ----\n(* a *)\n(****\n--fair\n algorithm A { }\n****)\n====", 6},
        {"\n--algorithm A\n---- MODULE M ----\n\\* BEGIN TRANSLATION\n====", 2},
        {"---- MODULE M ----\n(* --algorithm A\n", 3},
        {"---- MODULE M ----\n\\* (* --algorithm A *)\ns == \"--algorithm\"\n====", 0},
        {"---- MODULE M ----\n(* --algorithms, --fairness *)\n====\n(* --algorithm Old *)", 0},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_auto(TlaOutline) outline = tla_outline(CASES[i].text);
        g_assert_cmpstr(outline.name, ==, "M");
        g_assert_cmpuint(outline.algorithm_end, ==, CASES[i].end);
    }
}

static void test_any_text_is_scanned_within_bounds(void)
{
    static const char *const PIECES[] = {
        "(*",   "*)",       "\\*", "\"",     "\\",          "\n", "----", "MODULE ",          "M",
        "====", "EXTENDS ", ",",   "--fair", "--algorithm", " ",  "é",    "BEGIN TRANSLATION"};
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    for (int round = 0; round < 5000; round++) {
        g_autoptr(GString) text = g_string_new(round % 2 ? "---- MODULE M" : "");
        for (int count = g_rand_int_range(random, 0, 20); count > 0; count--)
            g_string_append(text, PIECES[g_rand_int_range(random, 0, G_N_ELEMENTS(PIECES))]);
        g_autofree char *exact = g_strdup(text->str);
        g_auto(TlaOutline) outline = tla_outline(exact);
        g_assert_cmpuint(outline.body, <=, text->len);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/tla/text/needed-files", test_needed_files);
    g_test_add_func("/tla/text/clean", test_clean);
    g_test_add_func("/tla/text/algorithm", test_algorithm);
    g_test_add_func("/tla/text/any", test_any_text_is_scanned_within_bounds);
    return g_test_run();
}
