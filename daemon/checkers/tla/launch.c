#include "checkers/tla/launch.h"

#include "spind/fault.h"
#include "spind/text.h"
#include "worker/stage.h"
#include "worker/tool_cache.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define LAUNCHER "launcher.jar"
#define ARCHIVE "classes.jsa"
#define SCRATCH "scratch" /* TLC's states, and the standard modules that it unpacks */
#define RESERVED_MB 1024  /* address space for stacks, code, classes and the runtime's own files */
#define NATIVE_MB 96      /* what the machine touches outside its heap */
#define LEAST_HEAP_MB 32

extern const char asset_Launcher_java[], asset_WarmUp_tla[], asset_WarmUp_cfg[];

static const char *const MACHINE_FLAGS[] = {
    /* A job has one core. */
    "-XX:+UseSerialGC", "-XX:+UseTransparentHugePages",
    /* A short run then compiles little, and a long one still gets the optimising compiler. */
    "-XX:CompileThresholdScaling=10",
    /* TLC's own handling of a full heap may end in any message. */
    "-XX:+ExitOnOutOfMemoryError",
    /* These keep the address space within RESERVED_MB. */
    "-XX:CompressedClassSpaceSize=32m", "-XX:ReservedCodeCacheSize=48m", "-Xss16m",
    /* These save time at the start. */
    "-XX:-UsePerfData", "-XX:-UseContainerSupport", "-Djava.locale.providers=COMPAT",
    "-Dfile.encoding=UTF-8", NULL};

static void add_printf(GStrvBuilder *argv, const char *format, ...) G_GNUC_PRINTF(2, 3);
static void add_printf(GStrvBuilder *argv, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *argument = g_strdup_vprintf(format, args);
    va_end(args);
    g_strv_builder_add(argv, argument);
}

static const char *tool(const Job *job, Tool which)
{
    return tools_path(job->site->toolset, which, NULL);
}

static GStrvBuilder *java_command(const Job *job, StageKind kind)
{
    GStrvBuilder *argv = g_strv_builder_new();
    g_strv_builder_add(argv, tool(job, TOOL_JAVA));
    g_strv_builder_addv(argv, (const char **)MACHINE_FLAGS);
    /* Most states die young, and a roomy nursery lets them. Untouched pages cost nothing. */
    int heap = MAX(stage_limits(job, kind).memory_mb - NATIVE_MB, LEAST_HEAP_MB);
    add_printf(argv, "-Xmx%dm", heap);
    add_printf(argv, "-Xms%dm", heap / 3);
    add_printf(argv, "-Xmn%dm", heap / 8);
    return argv;
}

static bool run_java(Job *job, StageKind kind, GStrvBuilder *builder, ProcessResult *result,
                     GError **error)
{
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    Stage stage = {.kind = kind,
                   .argv = (const char *const *)argv,
                   .environment = (const char *[]){"MALLOC_ARENA_MAX=2", NULL},
                   .log = kind == STAGE_VERIFY ? "log.txt" : NULL,
                   .reserved_mb = RESERVED_MB,
                   .single_process = true,
                   .spills = true};
    return stage_run(job, &stage, result, error);
}

static bool unusable(const Job *job, const ProcessResult *result, GError **error)
{
    g_autofree char *words = text_excerpt(result->output->str, 200);
    return fault(error, FAULT_INTERNAL,
                 "%s is not a working tla2tools.jar, or Java is older than 17: download the jar "
                 "again from https://github.com/tlaplus/tlaplus/releases, and install the package "
                 "default-jre-headless (Java said: %s)",
                 tool(job, TOOL_TLA2TOOLS), words);
}

static bool run_jdk_tool(Job *job, const char *const *arguments, GError **error)
{
    g_autoptr(GStrvBuilder) argv = java_command(job, STAGE_COMPILE);
    g_strv_builder_add_many(argv, "-XX:TieredStopAtLevel=1", "-m", NULL);
    g_strv_builder_addv(argv, (const char **)arguments);
    g_auto(ProcessResult) result = {0};
    return run_java(job, STAGE_COMPILE, argv, &result, error) &&
           (process_succeeded(&result) || unusable(job, &result, error));
}

static bool build_launcher(Job *job, GError **error)
{
    /* Inline concatenation spares the launcher a costly bootstrap at each start. */
    const char *compile[] = {"jdk.compiler/com.sun.tools.javac.Main",
                             "-proc:none",
                             "-nowarn",
                             "-XDstringConcat=inline",
                             "-cp",
                             tool(job, TOOL_TLA2TOOLS),
                             "-d",
                             "classes",
                             "Launcher.java",
                             NULL};
    const char *pack[] = {
        "jdk.jartool/sun.tools.jar.Main", "cf", LAUNCHER, "-C", "classes", ".", NULL};
    return job_write(job, "Launcher.java", asset_Launcher_java, error) &&
           run_jdk_tool(job, compile, error) && run_jdk_tool(job, pack, error);
}

/* An archive serves only the class path that it was made with, and the cache lies elsewhere in the
 * sandbox. So the launcher is always reached through a link in the job's folder. */
static bool furnish_folder(Job *job, GError **error)
{
    g_autofree char *launcher =
        tool_cache_get(job, LAUNCHER, asset_Launcher_java, build_launcher, error);
    if (!launcher || !job_folder(job, error))
        return false;
    g_autofree char *link = g_build_filename(job->folder, LAUNCHER, NULL);
    g_autofree char *work = g_build_filename(job->folder, SCRATCH, NULL);
    folder_remove(work);
    if (mkdir(work, 0700) == 0 && (symlink(launcher, link) == 0 || errno == EEXIST))
        return true;
    return fault(error, FAULT_UNAVAILABLE, "cannot set up TLC's folder: %s", g_strerror(errno));
}

/* `algorithms` is "MODULE:LINE,...". */
static void add_launcher(GStrvBuilder *argv, const Job *job, const char *module,
                         const char *algorithms)
{
    add_printf(argv, "-Dspind.translate=%s", algorithms);
    /* Without host names, TLC does not look for a collector of statistics. */
    g_strv_builder_add_many(argv, "-Djdk.net.hosts.file=/dev/null", "-Duser.home=" SCRATCH,
                            "-Djava.io.tmpdir=" SCRATCH, "-cp", NULL);
    add_printf(argv, LAUNCHER ":%s", tool(job, TOOL_TLA2TOOLS));
    g_strv_builder_add_many(argv, "spind.Launcher", "-tool", "-workers", "1", "-checkpoint", "0",
                            "-fpmem", "0.1", "-metadir", SCRATCH, "-userFile", TLA_PRINTED, module,
                            NULL);
}

/* Its known verdict also shows that the jar works. */
static bool build_archive(Job *job, GError **error)
{
    g_auto(TlaOutline) outline = tla_outline(asset_WarmUp_tla);
    g_autofree char *algorithm = g_strdup_printf("%s:%u", outline.name, outline.algorithm_end);
    g_autoptr(GStrvBuilder) argv = java_command(job, STAGE_COMPILE);
    g_strv_builder_add(argv, "-XX:ArchiveClassesAtExit=" ARCHIVE);
    add_launcher(argv, job, outline.name, algorithm);
    g_auto(ProcessResult) result = {0};
    if (!furnish_folder(job, error) || !job_write(job, "WarmUp.tla", asset_WarmUp_tla, error) ||
        !job_write(job, "WarmUp.cfg", asset_WarmUp_cfg, error) ||
        !run_java(job, STAGE_COMPILE, argv, &result, error))
        return false;
    g_autoptr(TlcOutput) output = tlc_output_read(result.output->str);
    return (process_succeeded(&result) && tlc_output_last(output, TLC_TEMPORAL_PROPERTY)) ||
           unusable(job, &result, error);
}

/* The archive is tied to the very file that holds the launcher, which may be deleted and rebuilt.
 */
static char *find_archive(Job *job, GError **error)
{
    g_autofree char *launcher =
        tool_cache_get(job, LAUNCHER, asset_Launcher_java, build_launcher, error);
    struct stat info = {0};
    if (!launcher)
        return NULL;
    stat(launcher, &info);
    g_autofree char *recipe =
        g_strdup_printf("%s%s%ld", asset_Launcher_java, asset_WarmUp_tla, (long)info.st_mtime);
    return tool_cache_get(job, ARCHIVE, recipe, build_archive, error);
}

bool tla_launch_prepare(Job *job, GError **error)
{
    if (!tools_path(job->site->toolset, TOOL_JAVA, error) ||
        !tools_path(job->site->toolset, TOOL_TLA2TOOLS, error))
        return false;
    /* What is built for everybody is not bound by one run's --timeout. */
    const cJSON *options = g_steal_pointer(&job->options);
    g_autofree char *archive = find_archive(job, error);
    job->options = options;
    return archive != NULL;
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

bool tla_launch(Job *job, const TlaSpec *spec, TlcOutput **output, GError **error)
{
    g_autofree char *archive = find_archive(job, error);
    g_autoptr(Files) files = tla_spec_files(spec);
    if (!archive || !furnish_folder(job, error) || !files_write(files, job->folder, error))
        return false;
    g_autofree char *algorithms = list_algorithms(spec);
    g_autoptr(GStrvBuilder) argv = java_command(job, STAGE_VERIFY);
    add_printf(argv, "-XX:SharedArchiveFile=%s", archive);
    add_printf(argv, "-Dspind.translateMilliseconds=%.0f",
               stage_limits(job, STAGE_TRANSLATE).seconds * 1000);
    add_printf(argv, "-Dspind.depth=%" G_GINT64_FORMAT, json_int(job->options, "depth", 0));
    add_launcher(argv, job, tla_spec_root(spec)->outline.name, algorithms);

    g_auto(ProcessResult) result = {0};
    int earlier_stages = cJSON_GetArraySize(job->stages);
    bool ran = run_java(job, STAGE_VERIFY, argv, &result, error);
    cJSON *record = cJSON_GetArrayItem(job->stages, earlier_stages);
    if (!record)
        return false;
    *output = tlc_output_read(result.output->str);
    if (process_succeeded(&result))
        json_set_number(record, "exit", (*output)->status);
    else
        (*output)->status = TLC_UNFINISHED;
    if (*algorithms)
        record_translation(job, record, *output);
    return ran && within_limits(job, *output, error);
}
