#include "checkers/tla/tla_checker.h"

#include "checkers/task_file.h"
#include "checkers/tla/constants.h"
#include "checkers/tla/graded.h"
#include "checkers/tla/java.h"
#include "checkers/tla/judge.h"
#include "checkers/tla/launch.h"
#include "checkers/tla/shadows.h"
#include "spind/fault.h"

#include <stdio.h>
#include <string.h>

#define PRINTED_BYTES 65536 /* kept of what the spec prints */
#define PRINTED_NOTES 10

static bool accepts(const Job *job)
{
    return task_model_is(job, LANGUAGE_TLA);
}

char *tla_own_config(const Job *job, const char *model)
{
    g_autofree char *stem = path_without_extension(model), *path = g_strconcat(stem, ".cfg", NULL);
    return files_get(job->files, path) || json_get(json_get(job->spec, "refused"), path)
               ? g_steal_pointer(&path)
               : NULL;
}

static bool find_config(const Job *job, const char *model, const Test *test, guint index,
                        char **config, GError **error)
{
    const char *name = json_text(test->source, "config");
    g_autofree char *where = g_strdup_printf("tests[%u].config", index);
    if (!json_get(test->source, "config")) {
        *config = tla_own_config(job, model);
        return true;
    }
    if (name && !path_has_extension(name, ".cfg"))
        return task_refuse(job->entry, where, error, "must be the path of a .cfg file");
    *config = task_named_file(job, where, name, error);
    return *config;
}

static Test *add_check(const Job *job, Test *test, const char *model, const char *config)
{
    test->check = cJSON_CreateObject();
    json_set_text(test->check, "model", model);
    if (config)
        json_set_text(test->check, "config", config);
    json_set_flag(test->check, "graded", json_flag(job->spec, "graded"));
    json_set_flag(test->check, "long", true);
    return test;
}

/* The .cfg of the model's name gives the test "check", and any other one a test of its own name. */
static bool list_configs(const Job *job, const char *model, Plan *plan, GError **error)
{
    g_autofree char *own = path_without_extension(model);
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_add(taken, "check");
    json_each (config, json_get(job->spec, "configs")) {
        const char *file = cJSON_GetStringValue(config);
        g_autofree char *path = file ? path_resolve(model, file) : NULL;
        if (!path || strchr(file, '/'))
            return fault_in(error, FAULT_INPUT, model, "a .cfg file is misnamed");
        g_autofree char *whole = path_without_extension(path), *stem = path_without_extension(file);
        bool is_own = strcmp(whole, own) == 0 && g_str_has_suffix(path, ".cfg");
        const char *name = is_own ? "check" : g_hash_table_contains(taken, stem) ? file : stem;
        g_hash_table_add(taken, add_check(job, plan_add_test(plan, name, true), model, path)->name);
    }
    g_autofree char *config = tla_own_config(job, model);
    if (plan->tests->len == 0)
        add_check(job, plan_add_test(plan, "check", true), model, config);
    return true;
}

static bool list_tests(Job *job, Plan *plan, GError **error)
{
    static const char *const TASK_KEYS[] = {"model", NULL}, *const TEST_KEYS[] = {"config",
                                                                                  "defines", NULL};
    g_autofree char *model = task_model_path(job, error);
    if (!model)
        return false;
    json_set_text(plan->info, "model", model);
    if (!job->task)
        return list_configs(job, model, plan, error) &&
               sweep_tests(job, plan, tla_constant_text, error);
    if (!task_read_tests(job->entry, job->task, TASK_KEYS, TEST_KEYS, plan, error))
        return false;
    for (guint i = 0; i < plan->tests->len; i++) {
        g_autofree char *config = NULL;
        if (!find_config(job, model, plan->tests->pdata[i], i, &config, error))
            return false;
        add_check(job, plan->tests->pdata[i], model, config);
    }
    return sweep_tests(job, plan, tla_constant_text, error);
}

TlaSpec *tla_gather(const Job *job, const cJSON *check, GError **error)
{
    return tla_spec_gather(job, json_text(check, "model"), json_text(check, "config"),
                           json_get(check, "defines"), json_flag(check, "graded"), error);
}

/* A .cfg that is needed and missing is one ERROR for the file, and needs no Java. */
static bool open_task(Job *job, Plan *plan, GError **error)
{
    if (!list_tests(job, plan, error))
        return false;
    for (guint i = 0; i < plan->tests->len; i++) {
        const cJSON *check = ((const Test *)plan->tests->pdata[i])->check;
        if (!json_get(check, "config")) {
            g_autoptr(TlaSpec) spec = tla_gather(job, check, error);
            return spec;
        }
    }
    return true;
}

/* The files as TLC saw them, and how to check them again without spind. */
static void keep_files(Job *job, const TlaSpec *spec)
{
    g_autoptr(Files) given = tla_spec_files(spec);
    files_each (file, given) {
        g_autoptr(GBytes) translated = job_read(job, file_path(file), NULL);
        files_put(job->artifacts, file_path(file), translated ? translated : file_content(file));
    }
    g_autofree char *command =
        g_strdup_printf("java -XX:+UseParallelGC -cp \"$TLA2TOOLS_JAR\" tlc2.TLC %s.tla\n",
                        tla_spec_root(spec)->outline.name);
    files_put_text(job->artifacts, "commands.txt", command);
}

static void keep_printed(Job *job, Verdict *verdict)
{
    g_autofree char *path = g_build_filename(job->folder, TLA_PRINTED, NULL);
    g_autofree char *text = g_malloc0(PRINTED_BYTES + 1);
    FILE *file = fopen(path, "re");
    if (!file)
        return;
    if (fread(text, 1, PRINTED_BYTES, file) > 0)
        files_put_text(job->artifacts, TLA_PRINTED, text);
    fclose(file);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", PRINTED_NOTES + 1);
    for (int i = 0; lines[i]; i++)
        verdict_note(verdict, "printed: %s",
                     i < PRINTED_NOTES ? lines[i] : "more; export shows it");
}

static void add_states_reached(const TlcOutput *output, GError **error)
{
    if (!g_error_matches(*error, FAULT, FAULT_LIMIT) || output->states == 0)
        return;
    g_autoptr(GError) limit = g_steal_pointer(error);
    fault(error, FAULT_LIMIT, "%s (states reached: %s%" G_GINT64_FORMAT ")", limit->message,
          output->queued < 0 ? "at least " : "", output->states);
}

static bool give_up_symmetry(TlaSpec *spec, const TlcOutput *output, Verdict *verdict)
{
    if (!tlc_output_last(output, LAUNCHER_ASYMMETRIC) || !tla_spec_drop_symmetry(spec))
        return false;
    verdict_note(verdict,
                 "the SYMMETRY in %s was not used, since the spec or a property tells its values "
                 "apart, as CHOOSE can",
                 spec->config_path);
    return true;
}

bool tla_decide(Job *job, TlaSpec *spec, Verdict *verdict, TlcOutput **printed, GError **error)
{
    if (spec->graded && !tla_graded_guard(spec, error))
        return false;
    bool ran = tla_launch(job, spec, printed, error);
    while (*printed &&
           (tla_shadows_learn(spec, *printed) || give_up_symmetry(spec, *printed, verdict))) {
        g_clear_pointer(printed, tlc_output_free);
        g_clear_error(error);
        ran = tla_launch(job, spec, printed, error);
    }
    const TlcOutput *output = *printed;
    if (!output)
        return false;

    TlcRun run = {spec, output};
    bool decided = ran && tla_judge(&run, json_int(job->options, "depth", 0), verdict, error);
    if (output->states > 0) {
        verdict->search = "tlc";
        verdict->states = output->states;
        verdict->depth = output->depth;
    }
    if (!decided)
        add_states_reached(output, error);
    if (spec->graded)
        tla_graded_review(&run, verdict);
    keep_files(job, spec);
    keep_printed(job, verdict);
    return decided;
}

static bool check(Job *job, Verdict *verdict, GError **error)
{
    g_autoptr(TlaSpec) spec = tla_gather(job, job->check, error);
    g_autoptr(TlcOutput) output = NULL;
    return spec && tla_decide(job, spec, verdict, &output, error);
}

static bool read_spec(Job *job, const cJSON *test_check, Verdict *verdict, GError **error)
{
    g_autoptr(TlaSpec) spec = tla_gather(job, test_check, error);
    g_autoptr(TlcOutput) output = NULL;
    if (!spec)
        return false;
    spec->only_read = true;
    return tla_launch(job, spec, &output, error) &&
           tla_judge(&(TlcRun){spec, output}, 0, verdict, error);
}

/* Each reading starts Java, so the tests of one .cfg share it, and it is no quick job. */
static bool lint(Job *job, Plan *plan, GError **error)
{
    if (!list_tests(job, plan, error))
        return false;
    if (job->quick)
        return job_postpone(job, NULL, error);
    g_autoptr(GHashTable) configs = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < plan->tests->len; i++) {
        const cJSON *test_check = ((const Test *)plan->tests->pdata[i])->check;
        if (g_hash_table_add(configs, (char *)json_text_or_empty(test_check, "config")) &&
            !read_spec(job, test_check, &plan->failure, error))
            return false;
    }
    g_tree_remove_all(job->artifacts);
    return true;
}

const Checker TLA_CHECKER = {
    .name = "tla",
    .accepts = accepts,
    .confined = JOB_CHECK | JOB_LINT,
    .prepare = tla_launch_prepare,
    .open = open_task,
    .check = check,
    .lint = lint,
};
