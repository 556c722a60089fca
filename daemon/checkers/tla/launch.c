#include "checkers/tla/launch.h"

#include "checkers/tla/faults.h"
#include "checkers/tla/java.h"
#include "checkers/tla/pace.h"
#include "checkers/tla/shadows.h"
#include "spind/fault.h"

#include <math.h>

#define MOST_WORKERS 16 /* they share one queue, under one lock */

bool tla_launch_prepare(Job *job, GError **error)
{
    /* What is built for everybody is not bound by one run's --timeout. */
    const cJSON *options = g_steal_pointer(&job->options);
    g_auto(TlaKit) kit = {0};
    bool ready = tla_kit_get(job, &kit, error) && tla_faults_prepare(job, &kit, error);
    job->options = options;
    return ready;
}

/* Loading them takes time, and they may be too new for the jar. */
static bool needs_libraries(const TlaKit *kit, const TlaSpec *spec)
{
    for (guint i = 0; i < spec->modules->len; i++) {
        const GArray *imports = ((const TlaModule *)spec->modules->pdata[i])->outline.imports;
        for (guint j = 0; j < imports->len; j++) {
            g_autofree char *file =
                g_strconcat(g_array_index(imports, TlaImport, j).name, ".tla", NULL);
            if (tla_kit_says(kit, "module", file))
                return true;
        }
    }
    return false;
}

static char *list_algorithms(const TlaSpec *spec)
{
    GString *list = g_string_new(NULL);
    for (guint i = 0; i < spec->modules->len; i++) {
        const TlaOutline *outline = &((const TlaModule *)spec->modules->pdata[i])->outline;
        if (outline->algorithm_end)
            g_string_append_printf(list, "%s:%u,", outline->name, outline->algorithm_end);
    }
    return g_string_free(list, false);
}

/* One process did both stages, and has said when it went from one to the other. */
static void record_translation(Job *job, cJSON *whole, const TlcOutput *output)
{
    g_auto(GStrv) times = tlc_match("(\\d+) (\\d+)", tlc_output_last(output, LAUNCHER_TRANSLATED));
    cJSON *rest = times ? cJSON_Duplicate(whole, true) : NULL;
    json_set_text(whole, "stage", stage_name(STAGE_TRANSLATE));
    if (!rest)
        return;
    double cpu = g_ascii_strtod(times[1], NULL), ended = g_ascii_strtod(times[2], NULL);
    double wall = MAX(round(ended - json_number(whole, "started_ms", 0)), 0);
    json_set_text(whole, "ended_by", "exit");
    json_set_number(whole, "exit", 0);
    json_set_number(whole, "cpu_ms", cpu);
    json_set_number(whole, "wall_ms", wall);
    json_set_number(rest, "started_ms", ended);
    json_set_number(rest, "cpu_ms", MAX(json_number(rest, "cpu_ms", 0) - cpu, 0));
    json_set_number(rest, "wall_ms", MAX(json_number(rest, "wall_ms", 0) - wall, 0));
    cJSON_AddItemToArray(job->stages, rest);
}

/* The launcher keeps these limits itself, or TLC meets them as failing writes. */
static bool within_limits(const Job *job, const TlcOutput *output, GError **error)
{
    if (output->status == LAUNCHER_SLOW_TRANSLATION)
        return fault(error, FAULT_LIMIT, "the translate stage exceeded its time limit of %g s",
                     stage_limits(job, STAGE_TRANSLATE).seconds);
    const TlcMessage *message = tlc_output_first_error(output);
    bool violated = output->status >= TLC_DEADLOCK && output->status <= TLC_ASSERTION;
    if (message && !violated &&
        g_regex_match_simple("No space left on device|File too large", message->body->str, 0, 0))
        return fault(error, FAULT_LIMIT, "the verify stage exceeded the disk limit of %d MB",
                     job->site->config->disk_mb);
    return true;
}

/* Several do not keep strictly to levels, which --depth counts. */
static int count_workers(const Job *job, const TlaKit *kit, const TlaSpec *spec)
{
    if (spec->only_read || spec->most_steps || json_int(job->options, "depth", 0) > 0 ||
        !tla_faults_allow_workers(kit, spec))
        return 1;
    int threads = MAX(job->site->config->processes / 4, 1);
    return MIN(MIN(job->most_cores, threads), MOST_WORKERS);
}

static bool search(Job *job, GStrvBuilder *argv, int workers, ProcessResult *result, GError **error)
{
    g_auto(GStrv) words = g_strv_builder_end(argv);
    Stage stage = java_stage(STAGE_VERIFY, words);
    stage.log = "log.txt";
    stage.reserved_mb += workers * JAVA_STACK_MB;
    stage.spreads = workers > 1;
    stage.tend = tla_pace_tend;
    stage.tend_data = &(TlaPace){.job = job, .workers = workers};
    return stage_run(job, &stage, result, error);
}

bool tla_launch(Job *job, const TlaSpec *spec, TlcOutput **output, GError **error)
{
    g_auto(TlaKit) kit = {0};
    g_autoptr(GStrvBuilder) argv = java_command(job, STAGE_VERIFY);
    if (!tla_kit_get(job, &kit, error) || !tla_faults_guard(job, &kit, spec, argv, error))
        return false;
    java_add(argv, "-Dspind.translateMilliseconds=%.0f",
             stage_limits(job, STAGE_TRANSLATE).seconds * 1000);
    java_add(argv, "-Dspind.depth=%" G_GINT64_FORMAT, json_int(job->options, "depth", 0));
    g_autofree char *algorithms = list_algorithms(spec);
    if (spec->graded)
        g_strv_builder_add(argv, "-Dspind.graded=true");
    for (guint i = 0; i < spec->flags->len; i++)
        g_strv_builder_add(argv, spec->flags->pdata[i]);
    if (spec->most_steps)
        java_add(argv, "-Dspind.mostSteps=%" G_GINT64_FORMAT, spec->most_steps);
    if (spec->only_read)
        g_strv_builder_add(argv, "-Dspind.onlyRead=true");
    if (spec->implied && *algorithms)
        g_strv_builder_add(argv, "-Dspind.implied=true");
    /* TLC's support of \cdot is partial, and is for specs that ask for it by this name. */
    if (tla_spec_find(spec, "tlc2\\.tool\\.impl\\.Tool\\.cdot", NULL))
        g_strv_builder_add(argv, "-Dtlc2.tool.impl.Tool.cdot=true");
    JavaCheck check = {kit.jar,
                       kit.archive,
                       tla_spec_root(spec)->outline.name,
                       algorithms,
                       needs_libraries(&kit, spec),
                       count_workers(job, &kit, spec)};
    g_autoptr(Files) files = tla_spec_files(spec);
    tla_shadows_respell(spec, files);
    if (!java_add_check(argv, job, &check, error) || !files_write(files, job->folder, error))
        return false;

    g_auto(ProcessResult) result = {0};
    int earlier_stages = cJSON_GetArraySize(job->stages);
    bool ran = search(job, argv, check.workers, &result, error);
    cJSON *record = cJSON_GetArrayItem(job->stages, earlier_stages);
    if (!record)
        return false;
    if (spec->shadowed->len)
        g_string_replace(result.output, SHADOW_SUFFIX, "", 0);
    *output = tlc_output_read(result.output->str);
    if (process_succeeded(&result))
        json_set_number(record, "exit", (*output)->status);
    else
        (*output)->status = TLC_UNFINISHED;
    if (*algorithms)
        record_translation(job, record, *output);
    return ran && within_limits(job, *output, error);
}
