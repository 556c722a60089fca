#include "spind/text.h"
#include "store/name_pattern.h"

#include <locale.h>
#include <string.h>

static char *random_text(GRand *chance, const char *const *pieces, int count, int longest)
{
    GString *text = g_string_new(NULL);
    for (int length = g_rand_int_range(chance, 0, longest + 1); length > 0; length--)
        g_string_append(text, pieces[g_rand_int_range(chance, 0, count)]);
    return g_string_free(text, false);
}

/* Where characters do not match, glibc's fnmatch tries bytes, so it is asked in ASCII. */
static bool should_match(const char *glob, const char *name)
{
    g_autoptr(GString) plain_glob = g_string_new(glob), plain_name = g_string_new(name);
    g_string_replace(plain_glob, "é", "z", 0);
    g_string_replace(plain_name, "é", "z", 0);
    return text_matches(plain_glob->str, plain_name->str);
}

static void test_agrees_with_text_matches(void)
{
    static const char *const PIECES[] = {
        "a", "b", "é", "/", "]", "-", "\\", "[",    "!",    "^",     ":",    "*",           "?",
        "*", "*", "?", "a", "b", "a", "b",  "[ab]", "[!a]", "[a-b]", "[é*]", "[[:alpha:]]", "[^é]"};
    const int in_names = 13;
    g_autoptr(GRand) chance = g_rand_new_with_seed(1);
    int matches = 0;
    for (int i = 0; i < 5000; i++) {
        g_autofree char *glob = random_text(chance, PIECES, G_N_ELEMENTS(PIECES), 6);
        g_autoptr(NamePattern) pattern = name_pattern_new(glob);
        for (int j = 0; j < 100; j++) {
            g_autofree char *name =
                j ? random_text(chance, PIECES, j % 2 ? 4 : in_names, 4) : g_strdup(glob);
            bool expected = should_match(glob, name);
            matches += expected;
            bool found = name_pattern_may_occur(pattern, name, strlen(name) + 1) &&
                         name_pattern_matches(pattern, name);
            if (found != expected && found != text_matches(glob, name))
                g_test_fail_printf("\"%s\" on \"%s\"", glob, name);
        }
    }
    g_assert_cmpint(matches, >, 10000);
}

static void test_no_match_spans_two_names(void)
{
    static const char NAMES[] = "lock/a\0queue/b";
    g_autoptr(NamePattern) across = name_pattern_new("lock*b"), within = name_pattern_new("q*/?");
    g_assert_false(name_pattern_may_occur(across, NAMES, sizeof NAMES));
    g_assert_true(name_pattern_may_occur(within, NAMES, sizeof NAMES));
}

int main(int argc, char **argv)
{
    setlocale(LC_CTYPE, "C.UTF-8");
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/name_pattern/agrees_with_text_matches", test_agrees_with_text_matches);
    g_test_add_func("/name_pattern/no_match_spans_two_names", test_no_match_spans_two_names);
    return g_test_run();
}
