#include "checkers/tla/kit.h"

#include "checkers/tla/java.h"
#include "spind/tla_text.h"
#include "worker/tool_cache.h"

#include <string.h>

#define ORIGINAL "tla2tools.jar"
#define FACTS "facts.txt"
#define ARCHIVE "classes.jsa"

extern const char asset_Launcher_java[], asset_Translation_java[], asset_Search_java[],
    asset_Mends_java[], asset_Fingerprints_java[], asset_Watchdog_java[], asset_Symmetry_java[],
    asset_Packer_java[], asset_Scope_java[], asset_Reach_java[], asset_Signals_java[],
    asset_Graph_java[], asset_Fairness_java[], asset_Tour_java[], asset_Mutants_java[],
    asset_Narrowing_java[], asset_Frontier_java[], asset_WarmUp_tla[], asset_WarmUp_cfg[];

static const char *const SOURCES[][2] = {
    {"Launcher.java", asset_Launcher_java},
    {"Translation.java", asset_Translation_java},
    {"Search.java", asset_Search_java},
    {"Mends.java", asset_Mends_java},
    {"Fingerprints.java", asset_Fingerprints_java},
    {"Frontier.java", asset_Frontier_java},
    {"Watchdog.java", asset_Watchdog_java},
    {"Symmetry.java", asset_Symmetry_java},
    {"Packer.java", asset_Packer_java},
    {"Scope.java", asset_Scope_java},
    {"Reach.java", asset_Reach_java},
    {"Signals.java", asset_Signals_java},
    {"Graph.java", asset_Graph_java},
    {"Fairness.java", asset_Fairness_java},
    {"Narrowing.java", asset_Narrowing_java},
    {"Tour.java", asset_Tour_java},
    {"Mutants.java", asset_Mutants_java},
};

static char *recipe(void)
{
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(SOURCES); i++)
        g_string_append(text, SOURCES[i][1]);
    return g_string_free(text, false);
}

static GStrvBuilder *brief_command(const Job *job)
{
    GStrvBuilder *argv = java_command(job, STAGE_COMPILE);
    g_strv_builder_add_many(argv, "-XX:TieredStopAtLevel=1", "-XX:CompileThresholdScaling=1", NULL);
    return argv;
}

static bool require(Job *job, GStrvBuilder *argv, GError **error)
{
    g_auto(ProcessResult) result = {0};
    return java_build(job, argv, &result, error) &&
           (process_succeeded(&result) || java_unusable(job, &result, error));
}

/* Leaves both the jar and the facts in the job's folder. */
static bool build_both(Job *job, G_GNUC_UNUSED const void *data, GError **error)
{
    g_autoptr(GBytes) built = job_read(job, FACTS, NULL);
    if (built)
        return true;
    /* Through a link, so that its manifest does not bring in the libraries beside it. */
    if (!java_link(job, tools_path(job->site->toolset, TOOL_TLA2TOOLS, NULL), ORIGINAL, error))
        return false;
    g_autoptr(GStrvBuilder) compile = brief_command(job), pack = brief_command(job);
    /* The compiler is the runtime's own, and need not be verified. */
    g_strv_builder_add_many(compile, "-XX:+UnlockDiagnosticVMOptions",
                            "-XX:-BytecodeVerificationRemote", NULL);
    /* Inline concatenation spares the launcher a costly bootstrap at each start. */
    g_strv_builder_add_many(compile, "-m", "jdk.compiler/com.sun.tools.javac.Main", "-proc:none",
                            "-nowarn", "-XDstringConcat=inline", "-sourcepath", "", "-cp", ORIGINAL,
                            "-d", "classes", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(SOURCES); i++) {
        g_strv_builder_add(compile, SOURCES[i][0]);
        if (!job_write(job, SOURCES[i][0], SOURCES[i][1], error))
            return false;
    }
    g_strv_builder_add_many(pack, "-cp", "classes:" ORIGINAL, "spind.Packer", ORIGINAL, JAVA_JAR,
                            "classes", FACTS, NULL);
    json_each (library, tools_libraries(job->site->toolset))
        g_strv_builder_add(pack, library->valuestring);
    return require(job, compile, error) && require(job, pack, error);
}

static char *find_facts(Job *job, GError **error)
{
    g_autofree char *sources = recipe();
    return tool_cache_get(job, FACTS, sources, build_both, NULL, error);
}

/* The facts are published first, so whoever finds the jar need not build them again. */
static bool build_jar(Job *job, G_GNUC_UNUSED const void *data, GError **error)
{
    g_autofree char *facts = build_both(job, NULL, error) ? find_facts(job, error) : NULL;
    return facts;
}

static char *find_jar(Job *job, GError **error)
{
    g_autofree char *sources = recipe();
    return tool_cache_get(job, JAVA_JAR, sources, build_jar, NULL, error);
}

/* Its known verdict also shows that the jar works. */
static bool build_archive(Job *job, G_GNUC_UNUSED const void *data, GError **error)
{
    g_auto(TlaOutline) outline = tla_outline(asset_WarmUp_tla);
    g_autofree char *algorithm = g_strdup_printf("%s:%u", outline.name, outline.algorithm_end);
    g_autofree char *jar = find_jar(job, error);
    g_autoptr(GStrvBuilder) argv = brief_command(job);
    g_strv_builder_add(argv, "-XX:ArchiveClassesAtExit=" ARCHIVE);
    g_auto(ProcessResult) result = {0};
    if (!jar ||
        !java_add_check(argv, job, &(JavaCheck){jar, NULL, outline.name, algorithm, false, 1},
                        error) ||
        !job_write(job, "WarmUp.tla", asset_WarmUp_tla, error) ||
        !job_write(job, "WarmUp.cfg", asset_WarmUp_cfg, error) ||
        !java_build(job, argv, &result, error))
        return false;
    g_autoptr(TlcOutput) output = tlc_output_read(result.output->str);
    return (process_succeeded(&result) && tlc_output_last(output, TLC_TEMPORAL_PROPERTY)) ||
           java_unusable(job, &result, error);
}

bool tla_kit_get(Job *job, TlaKit *kit, GError **error)
{
    if (!tools_path(job->site->toolset, TOOL_JAVA, error) ||
        !tools_path(job->site->toolset, TOOL_TLA2TOOLS, error) ||
        !(kit->jar = find_jar(job, error)))
        return false;
    g_autofree char *facts = find_facts(job, error);
    if (!facts || !g_file_get_contents(facts, &kit->facts, NULL, error))
        return false;

    /* The archive is tied to the very file of the jar, which may be deleted and rebuilt. */
    g_autofree char *stamp = tools_stamp(kit->jar);
    g_autofree char *made_of =
        g_strconcat(kit->jar + strlen(job->site->cache), asset_WarmUp_tla, stamp, NULL);
    /* It costs more than it saves one check, so a job that has just compiled leaves it to the next.
     */
    bool builds = !job->site->confined && !json_first(job->stages);
    GError *failure = NULL;
    kit->archive = tool_cache_try(job, ARCHIVE, made_of, builds ? build_archive : NULL, &failure);
    if (failure)
        g_propagate_error(error, failure);
    return !failure;
}

void tla_kit_clear(TlaKit *kit)
{
    g_free(kit->jar);
    g_free(kit->archive);
    g_free(kit->facts);
}

/* The line's text after `start`, or NULL. */
static const char *find_line(const TlaKit *kit, const char *start)
{
    for (const char *at = kit->facts; (at = strstr(at, start)); at++)
        if (at == kit->facts || at[-1] == '\n')
            return at + strlen(start);
    return NULL;
}

char *tla_kit_fact(const TlaKit *kit, const char *kind)
{
    const char *rest = find_line(kit, kind);
    return rest ? g_strndup(rest + 1, strcspn(rest + 1, "\n")) : NULL;
}

bool tla_kit_says(const TlaKit *kit, const char *kind, const char *what)
{
    g_autofree char *line = g_strconcat(kind, " ", what, "\n", NULL);
    return find_line(kit, line);
}

bool tla_kit_built_since(const TlaKit *kit, const char *date)
{
    g_autofree char *built = tla_kit_fact(kit, "built");
    return g_strcmp0(built, date) >= 0;
}
