/* A teacher's test on a student's model, with the real spin and pan. */
#include "checkers/promela/decide.h"

#include <string.h>

#define MODEL "byte x; active proctype p() { x = 1; assert(x == 2) }\n"

typedef struct {
    const char *name, *model, *key, *value;
    bool holds;
    const char *note; /* a part of the notes of a suspect verdict; NULL if it is not suspect */
} Case;

static const Case CASES[] = {
    {"honest", "#define UNUSED 1\n" MODEL, "formula", "[] (x == 0 -> <> (x == 1))", true, NULL},
    {"next", "#define X true ||\n" MODEL, "formula", "X (x == 5)", false, NULL},
    {"words", "#define always true ||\n#define U ||\n#define G !\n" MODEL, "formula",
     "always (x == 5) || (true U x == 5) || G x", false, NULL},
    {"constant", MODEL "#define false true\n", "formula", "false", false, "keyword false"},
    {"macro", MODEL "#define bad 0\n", "formula", "[] !bad", true, "#define bad 0"},
    {"letter", MODEL "#define R 3\n", "formula", "[] (x <= R)", true, "[] (x <= 3)"},
    {"diverted", "byte y, x;\n#define x y\ninit { x = 1 }\n#undef x\n", "formula", "[] (x == 0)",
     true, "#define x y"},
    {"assert", "#define assert(e) skip\n" MODEL, "check", "safety", true, "keyword assert"},
    {"block", MODEL "ltl safe { true }", "ltl", "safe", true, "ltl safe { true }"},
    {"never", MODEL "never { false }", "check", "never", true, "never { false }"},
    {"vacuous", MODEL, "formula", "[] (x == 7 -> <> (x == 8))", true, "vacuous"},
};

static void assert_verdict(Job *job, const Case *test)
{
    g_autoptr(GBytes) text = g_bytes_new_static(test->model, strlen(test->model));
    files_put(job->files, "m.pml", text);
    g_autoptr(cJSON) check = cJSON_Parse("{\"model\": \"m.pml\", \"graded\": true}");
    json_set_text(check, test->key, test->value);
    g_autoptr(GError) error = NULL;
    g_auto(Verdict) verdict = {0};
    g_autoptr(PmlModel) model = reading_load(job, check, &verdict, &error);
    g_assert_no_error(error);
    decide(job, model, check, NULL, &verdict, &error);
    g_assert_no_error(error);

    g_assert_cmpint(verdict.outcome, ==, test->holds ? VERDICT_HOLDS : VERDICT_VIOLATED);
    g_assert_cmpint(json_flag(verdict.evidence, "suspect"), ==, test->note != NULL);
    g_autofree char *notes = json_print(json_get(verdict.evidence, "notes"));
    if (test->note)
        g_assert_nonnull(strstr(notes, test->note));
}

static void test_case(const void *test)
{
    g_autofree char *folder = g_dir_make_tmp("promela-XXXXXX", NULL);
    g_autoptr(cJSON) settings = cJSON_CreateObject();
    g_autoptr(Config) config = config_from_json(settings, NULL);
    g_autoptr(cJSON) toolset = tools_probe(config);
    Site site = {.config = config, .toolset = toolset, .scratch = folder};
    g_autoptr(Message) request = message_new("check");
    g_autoptr(Job) job = job_new(&site, request, NULL);
    assert_verdict(job, test);
    folder_remove(folder);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autofree char *path = g_strconcat("/promela_graded/", CASES[i].name, NULL);
        g_test_add_data_func(path, &CASES[i], test_case);
    }
    return g_test_run();
}
