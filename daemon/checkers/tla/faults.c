#include "checkers/tla/faults.h"

#include "checkers/tla/java.h"
#include "spind/fault.h"
#include "worker/tool_cache.h"

#include <string.h>

#define ANSWER "probe.txt"
/* Before this, workers could miss a liveness violation, and raced on shared values. */
#define WORKERS_FIXED "2024-08-02"
/* Operators whose results depend on which worker meets a state first, or that act on files. */
#define ORDER_MATTERS                                                                              \
    "\\b(TLC(Get|Set|Ext)\\w*|Random(Element|Subset\\w*|SetOfSubsets)|IOUtils|CSV|\\w*Serialize)"  \
    "\\b"

#define STILL(init, invariant) "INIT " init " NEXT Stay INVARIANT " invariant
#define MOVING(property) "SPECIFICATION Counting CHECK_DEADLOCK FALSE PROPERTY " property
#define TEMPORAL "<>|~>|[WS]F_|◇|↝|⇝|\\[\\] *\\(|□"

extern const char asset_Probe_tla[], asset_ProbePart_tla[];

typedef struct {
    const char *name; /* of its class in assets/Mends.java, if it has one */
    const char *words;
    const char *config;  /* for assets/Probe.tla */
    const char *trigger; /* a spec that could meet it has a match for this */
    const char *fixed;   /* optional: no jar since this day has it */
    const char *flag;    /* optional: a setting of TLC's that avoids it */
} TlcFault;

static const TlcFault FAULTS[] = {
    {"EmptyFunctionSets", "tells equal sets of functions apart if one has an empty domain or range",
     STILL("Init", "EmptyFunctionSets"), .trigger = "(?<!\\|)->|→"},
    {"EmptyFunctions", "tells functions on empty intervals apart", STILL("Init", "EmptyFunctions"),
     .trigger = "\\.\\.|‥"},
    {"LargestInteger", "counts past the end of an interval that ends at 2147483647",
     STILL("Init", "LargestInteger"), .trigger = "\\d{10}|\\^"},
    {"LostExcept", "loses an EXCEPT when it uses a function as a sequence",
     STILL("Init", "LostExcept"), .trigger = "\\bEXCEPT\\b"},
    {"SharedExcept", "misapplies a second EXCEPT to a function that it has not yet evaluated",
     STILL("TwoExcepts", "SharedExcept"), .trigger = "\\bEXCEPT\\b"},
    {"EnabledLambda", "misjudges ENABLED in an instance whose action passes an operator",
     STILL("Init", "EnabledLambda"), .trigger = "\\bINSTANCE\\b"},
    {"EarlyLiveness", "reports a liveness violation on a prefix that need not be one",
     MOVING("EarlyLiveness"), .trigger = TEMPORAL},
    {"ConstantLiveness", "reports a violation of a temporal formula that has a constant part",
     MOVING("ConstantLiveness"), .trigger = TEMPORAL},
    {"StaleArgument", "reuses the value of an argument whose variable has since changed",
     STILL("Guessed", "StaleArgument"), .trigger = "", .fixed = "2023-03-21",
     .flag = "-Dtlc2.value.impl.LazyValue.off=true"},
    {"InstanceArgument", "passes a wrong argument in a temporal formula of an instance",
     MOVING("InstanceArgument"), .trigger = "\\bINSTANCE\\b", .fixed = "2025-02-12"},
};

typedef struct {
    const TlaKit *kit;
    const TlcFault *fault;
    bool corrected;
} Probing;

/* The answer is "sound" or "faulty", and then TLC's version. */
static bool build_answer(Job *job, const void *data, GError **error)
{
    const Probing *probing = data;
    g_autoptr(GStrvBuilder) argv = java_command(job, STAGE_COMPILE);
    java_add(argv, "-Dspind.unmended=%s", probing->corrected ? "false" : "true");
    if (probing->corrected && probing->fault->flag)
        g_strv_builder_add(argv, probing->fault->flag);
    g_auto(ProcessResult) result = {0};
    if (!java_add_check(
            argv, job,
            &(JavaCheck){probing->kit->jar, probing->kit->archive, "Probe", "", false, 1}, error) ||
        !job_write(job, "Probe.tla", asset_Probe_tla, error) ||
        !job_write(job, "ProbePart.tla", asset_ProbePart_tla, error) ||
        !job_write(job, "Probe.cfg", probing->fault->config, error) ||
        !java_build(job, argv, &result, error))
        return false;
    g_autoptr(TlcOutput) output = tlc_output_read(result.output->str);
    g_auto(GStrv) version = tlc_match("Version (\\S+)", tlc_output_last(output, TLC_VERSION));
    if (output->status == TLC_UNFINISHED || !version)
        return java_unusable(job, &result, error);
    bool sound = output->status == TLC_SUCCESS && output->states > 0;
    g_autofree char *answer = g_strconcat(sound ? "sound " : "faulty ", version[1], NULL);
    return job_write(job, ANSWER, answer, error);
}

static char *probe(Job *job, const TlaKit *kit, const TlcFault *known, bool corrected,
                   GError **error)
{
    g_autofree char *recipe =
        g_strdup_printf("%s%s%s%s%d", kit->jar + strlen(job->site->cache), asset_Probe_tla,
                        asset_ProbePart_tla, known->config, corrected);
    Probing probing = {kit, known, corrected};
    g_autofree char *path = tool_cache_get(job, ANSWER, recipe, build_answer, &probing, error);
    char *answer = NULL;
    if (path)
        g_file_get_contents(path, &answer, NULL, error);
    return answer;
}

static bool is_faulty(const char *answer)
{
    return g_str_has_prefix(answer, "faulty");
}

static bool needs_probe(const TlaKit *kit, const TlcFault *known)
{
    return !tla_kit_says(kit, "mended", known->name) &&
           !(known->fixed && tla_kit_built_since(kit, known->fixed));
}

bool tla_faults_prepare(Job *job, const TlaKit *kit, GError **error)
{
    for (const TlcFault *known = FAULTS; known < FAULTS + G_N_ELEMENTS(FAULTS); known++) {
        if (!needs_probe(kit, known))
            continue;
        g_autofree char *answer = probe(job, kit, known, false, error);
        if (!answer)
            return false;
    }
    return true;
}

bool tla_faults_guard(Job *job, const TlaKit *kit, const TlaSpec *spec, GStrvBuilder *argv,
                      GError **error)
{
    for (const TlcFault *known = FAULTS; known < FAULTS + G_N_ELEMENTS(FAULTS); known++) {
        unsigned line;
        const TlaModule *module =
            needs_probe(kit, known) ? tla_spec_find(spec, known->trigger, &line) : NULL;
        if (!module)
            continue;
        g_autofree char *answer = probe(job, kit, known, false, error);
        if (!answer)
            return false;
        if (is_faulty(answer) && known->flag)
            g_strv_builder_add(argv, known->flag);
        else if (is_faulty(answer))
            return fault_at(error, FAULT_INTERNAL, module->path, line, 0,
                            "no verdict, since the TLC in %s %s; install the newest "
                            "tla2tools.jar from https://github.com/tlaplus/tlaplus/releases",
                            tools_path(job->site->toolset, TOOL_TLA2TOOLS, NULL), known->words);
    }
    return true;
}

bool tla_faults_allow_workers(const TlaKit *kit, const TlaSpec *spec)
{
    return tla_kit_built_since(kit, WORKERS_FIXED) && !spec->has_view &&
           !tla_spec_find(spec, ORDER_MATTERS, NULL);
}

static void add_phrase(GString *list, const char *words)
{
    g_string_append_printf(list, "%s%s", list->len ? "; " : "", words);
}

bool tla_faults_examine(Job *job, const TlaKit *kit, TlcHealth *health, GError **error)
{
    g_autofree char *built = tla_kit_fact(kit, "built");
    *health = (TlcHealth){NULL, g_string_new(NULL), g_string_new(NULL)};
    for (const TlcFault *known = FAULTS; known < FAULTS + G_N_ELEMENTS(FAULTS); known++) {
        g_autofree char *plain = probe(job, kit, known, false, error);
        if (!plain)
            return false;
        if (!health->version)
            health->version = g_strdup_printf("%s, built %s", strchr(plain, ' ') + 1,
                                              built && *built ? built : "on an unknown day");
        if (!is_faulty(plain))
            continue;
        g_autofree char *corrected = probe(job, kit, known, true, error);
        if (!corrected)
            return false;
        add_phrase(is_faulty(corrected) ? health->remaining : health->corrected, known->words);
    }
    if (!tla_kit_built_since(kit, WORKERS_FIXED))
        add_phrase(health->corrected, "is unsound with several workers, and gets one");
    return true;
}

void tlc_health_clear(TlcHealth *health)
{
    g_free(health->version);
    if (health->corrected) {
        g_string_free(health->corrected, true);
        g_string_free(health->remaining, true);
    }
}
