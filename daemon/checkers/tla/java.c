#include "checkers/tla/java.h"

#include "spind/fault.h"
#include "spind/text.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#define SCRATCH "scratch" /* TLC's states, and the standard modules that it unpacks */
#define RESERVED_MB 1024  /* address space for stacks, code, classes and the runtime's own files */
#define NATIVE_MB 96      /* what the machine touches outside its heap */
#define LEAST_HEAP_MB 32

static const char *const MACHINE_FLAGS[] = {
    /* Most jobs have one core, and collecting takes a small part of a long search. */
    "-XX:+UseSerialGC", "-XX:+UseTransparentHugePages",
    /* A short run then compiles little, and a long one still gets the optimising compiler. */
    "-XX:CompileThresholdScaling=10",
    /* TLC's own handling of a full heap may end in any message. */
    "-XX:+ExitOnOutOfMemoryError",
    /* These keep the address space within RESERVED_MB. */
    "-XX:CompressedClassSpaceSize=32m", "-XX:ReservedCodeCacheSize=48m",
    /* These save time at the start. */
    "-XX:-UsePerfData", "-XX:-UseContainerSupport", "-Djava.locale.providers=COMPAT",
    "-Dfile.encoding=UTF-8", NULL};

void java_add(GStrvBuilder *argv, const char *format, ...)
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

GStrvBuilder *java_command(const Job *job, StageKind kind)
{
    GStrvBuilder *argv = g_strv_builder_new();
    g_strv_builder_add(argv, tool(job, TOOL_JAVA));
    g_strv_builder_addv(argv, (const char **)MACHINE_FLAGS);
    java_add(argv, "-Xss%dm", JAVA_STACK_MB);
    /* Most states die young, and a roomy nursery lets them. Untouched pages cost nothing. */
    int heap = MAX(stage_limits(job, kind).memory_mb - NATIVE_MB, LEAST_HEAP_MB);
    java_add(argv, "-Xmx%dm", heap);
    java_add(argv, "-Xms%dm", heap / 3);
    java_add(argv, "-Xmn%dm", heap / 8);
    return argv;
}

Stage java_stage(StageKind kind, char **argv)
{
    static const char *const ENVIRONMENT[] = {"MALLOC_ARENA_MAX=2", NULL};
    return (Stage){.kind = kind,
                   .argv = (const char *const *)argv,
                   .environment = ENVIRONMENT,
                   .reserved_mb = RESERVED_MB,
                   .single_process = true,
                   .spills = true};
}

bool java_build(Job *job, GStrvBuilder *argv, ProcessResult *result, GError **error)
{
    g_auto(GStrv) words = g_strv_builder_end(argv);
    Stage stage = java_stage(STAGE_COMPILE, words);
    stage.awaited = true;
    return stage_run(job, &stage, result, error);
}

bool java_unusable(const Job *job, const ProcessResult *result, GError **error)
{
    g_autofree char *words = text_excerpt(result->output->str, 200);
    return fault(error, FAULT_INTERNAL,
                 "%s is not a working tla2tools.jar, or Java is older than 17: download the jar "
                 "again from https://github.com/tlaplus/tlaplus/releases, and install the package "
                 "default-jre-headless (Java said: %s)",
                 tool(job, TOOL_TLA2TOOLS), words);
}

static bool cannot_set_up(GError **error)
{
    return fault(error, FAULT_UNAVAILABLE, "cannot set up TLC's folder: %s", g_strerror(errno));
}

bool java_link(Job *job, const char *jar, const char *name, GError **error)
{
    g_autofree char *link =
        job_folder(job, error) ? g_build_filename(job->folder, name, NULL) : NULL;
    return link && (symlink(jar, link) == 0 || errno == EEXIST || cannot_set_up(error));
}

/* An archive serves only the class path that it was made with, and the cache lies elsewhere in the
 * sandbox. So the jar is always reached through a link in the job's folder. */
static bool furnish_folder(Job *job, const char *jar, GError **error)
{
    if (!java_link(job, jar, JAVA_JAR, error))
        return false;
    g_autofree char *work = g_build_filename(job->folder, SCRATCH, NULL);
    folder_remove(work);
    return mkdir(work, 0700) == 0 || cannot_set_up(error);
}

bool java_add_check(GStrvBuilder *argv, Job *job, const JavaCheck *check, GError **error)
{
    g_autoptr(GString) class_path = g_string_new(JAVA_JAR);
    json_each (library, check->with_libraries ? tools_libraries(job->site->toolset) : NULL)
        if (tools_library_is_jar(library->valuestring))
            g_string_append_printf(class_path, ":%s", library->valuestring);
    if (check->archive)
        java_add(argv, "-XX:SharedArchiveFile=%s", check->archive);
    java_add(argv, "-Dspind.translate=%s", check->algorithms);
    /* Without host names, TLC does not look for a collector of statistics. */
    g_strv_builder_add_many(argv, "-Djdk.net.hosts.file=/dev/null", "-Duser.home=" SCRATCH,
                            "-Djava.io.tmpdir=" SCRATCH, NULL);
    g_strv_builder_add(argv, "-Dtlc2.tool.fp.FPSet.impl=spind.Fingerprints");
    g_strv_builder_add_many(argv, "-cp", class_path->str, "spind.Launcher", "-tool", "-workers",
                            NULL);
    java_add(argv, "%d", check->workers);
    g_strv_builder_add_many(argv, "-checkpoint", "0", "-fpbits", "0", "-metadir", SCRATCH,
                            "-userFile", TLA_PRINTED, check->module, NULL);
    return furnish_folder(job, check->jar, error);
}
