#include "checkers/tla/parts.h"

#define LONG "\"a long enough member\""

/* The old value, the new one, and the parts of x. */
static const char *const CASES[][3] = {
    {"1", "1", ""},
    {"1", "2", "x = 2;"},
    {"[a |-> 1, b |-> 2]", "[a |-> 1, b |-> 3]", "x[\"b\"] = 3;"},
    {"[a |-> 1, b |-> 2]", "[a |-> 2, b |-> 3]", "x = [a |-> 2, b |-> 3];"},
    {"[a |-> 1, b |-> 2]", "[a |-> 1]", "x = [a |-> 1];"},
    {"(p :> <<0, 0>> @@ q :> <<0, 0>>)", "( p :> <<0, 0>> @@ q :> <<0, 5>> )", "x[q][2] = 5;"},
    {"(<<1, 2>> :> 0)", "(<<1, 2>> :> 0 @@ <<2, 1>> :> {})", "x[<<2, 1>>] = {};"},
    {"<<\"a, \\\">>\", 1>>", "<<\"a, \\\">>\", 2>>", "x[2] = 2;"},
    {"<<<<>>, <<>>>>", "<<<<>>, <<[k |-> 1]>>>>", "x[2] = <<[k |-> 1]>>;"},
    {"{1}", "{1, 2}", "x = {1, 2};"},
    {"{" LONG "}", "{" LONG ", \"b\"}", "x = @ \\cup {\"b\"};"},
    {"{" LONG ", \"b\"}", "{" LONG ", \"c\"}", "x = (@ \\ {\"b\"}) \\cup {\"c\"};"},
    {"<<" LONG ">>", "<<" LONG ", 1>>", "x = Append(@, 1);"},
    {"<<1, " LONG ">>", "<<" LONG ">>", "x = Tail(@);"},
    {"<<>>", "[a |-> 1]", "x = [a |-> 1];"},
    {"[", "[\"\\", "x = [\"\\;"},
};

static void test_parts(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(cJSON) parts = cJSON_CreateObject();
        g_autoptr(GString) text = g_string_new(NULL);
        tla_parts_changed(parts, "x", CASES[i][0], CASES[i][1]);
        json_each (part, parts)
            g_string_append_printf(text, "%s = %s;", part->string, part->valuestring);
        g_assert_cmpstr(text->str, ==, CASES[i][2]);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/tla/parts", test_parts);
    return g_test_run();
}
