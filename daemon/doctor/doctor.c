#include "doctor/doctor.h"

#include "checkers/perform.h"
#include "checkers/tla/faults.h"
#include "spind/fault.h"
#include "spind/text.h"
#include "worker/stage.h"

#include <string.h>

extern const char asset_trial_json[], asset_trial_pml[], asset_Trial_tla[], asset_Trial_cfg[];

typedef struct {
    const char *name, *success;
    const char *files[2][2]; /* path and text; the first is the entry */
    bool needs_jar;
} Trial;

static const Trial TRIALS[] = {
    {"traces", "a trial task got the right verdicts", {{"trial.json", asset_trial_json}}, false},
    {"promela", "a trial model was checked", {{"trial.pml", asset_trial_pml}}, false},
    {"tla",
     "a trial spec was translated and checked",
     {{"Trial.tla", asset_Trial_tla}, {"Trial.cfg", asset_Trial_cfg}},
     true},
};

static void add_finding(cJSON *findings, const char *name, const char *status, const char *detail)
{
    cJSON *finding = json_append_object(findings);
    json_set_text(finding, "name", name);
    json_set_text(finding, "status", status);
    json_set_text(finding, "detail", detail);
}

/* `version` is what bwrap --version printed, or NULL. */
static bool is_old_bubblewrap(const char *version)
{
    return version && g_regex_match_simple("^bubblewrap 0\\.[0-7]\\b", version, 0, 0);
}

static void examine_tools(const Site *site, cJSON *findings)
{
    json_each (tool, site->toolset) {
        const char *name = tool->string, *version = json_text(tool, "version");
        const char *path = json_text(tool, "path"), *missing = json_text(tool, "missing");
        bool vital = strcmp(name, "java") != 0 && strcmp(name, "tla2tools") != 0 &&
                     (site->config->sandbox || strcmp(name, "bwrap") != 0);
        g_autofree char *found = path && version ? g_strdup_printf("%s: %s", path, version) : NULL;
        g_autofree char *outdated =
            is_old_bubblewrap(version)
                ? g_strconcat(found, " is too old for the sandbox: install 0.8 or later", NULL)
                : NULL;
        if (json_get(tool, "paths"))
            continue;
        if (missing || outdated)
            add_finding(findings, name, vital ? "problem" : "warning",
                        missing ? missing : outdated);
        else if (strcmp(name, "quick_cc") == 0 &&
                 json_is(json_get(site->toolset, "cc"), "path", path))
            add_finding(findings, name, "warning",
                        "cc stands in, and small models take ten times as long: install the "
                        "package tcc");
        else
            add_finding(findings, name, "ok", found ? found : path ? path : version);
    }
}

static Message *trial_request(const Trial *trial)
{
    Message *request = message_new("job");
    g_autoptr(Files) files = files_new();
    for (size_t i = 0; i < G_N_ELEMENTS(trial->files) && trial->files[i][0]; i++)
        files_put_text(files, trial->files[i][0], trial->files[i][1]);
    json_set_text(json_set_object(request->head, "spec"), "entry", trial->files[0][0]);
    json_set(request->head, "files", message_add_files(request, files));
    json_set_flag(request->head, "long", true);
    return request;
}

static bool is_right(const cJSON *test, const cJSON *verdict, GError **error)
{
    if (!json_get(verdict, "actual"))
        return json_to_fault(verdict, error);
    return json_flag(verdict, "actual") == json_flag(test, "expected") ||
           fault(error, FAULT_INTERNAL, "a trial got the wrong verdict: reinstall the tools");
}

static bool run_trial(const Site *site, const Trial *trial, GError **error)
{
    g_autoptr(Message) request = trial_request(trial);
    g_autoptr(Message) opened = perform_job(site, request);
    if (!json_get(opened->head, "tests"))
        return json_to_fault(json_get(opened->head, "error"), error);
    json_each (test, json_get(opened->head, "tests")) {
        json_set_copy(request->head, "check", json_get(test, "check"));
        g_autoptr(Message) checked = json_get(test, "check") ? perform_job(site, request) : NULL;
        const cJSON *failure = checked ? json_get(checked->head, "error") : NULL;
        const cJSON *verdict = checked ? json_get(checked->head, "verdict") : test;
        if (!is_right(test, failure ? failure : verdict, error))
            return false;
    }
    return true;
}

/* No trial is long enough to earn the optimising compiler. */
static bool try_compiler(const Site *site, GError **error)
{
    g_autoptr(Message) request = message_new("job");
    g_autoptr(Job) job = job_new(site, request, error);
    const char *cc = tools_path(site->toolset, TOOL_CC, error);
    Stage compile = {STAGE_COMPILE, .argv = WORDS(cc, "-O2", "trial.c")};
    Stage verify = {STAGE_VERIFY, .argv = WORDS("./a.out")};
    g_auto(ProcessResult) result = {0};
    return cc &&
           job_write(job, "trial.c", "#include <stdlib.h>\nint main(void) { exit(0); }", error) &&
           stage_require(job, &compile, &result, error) &&
           stage_require(job, &verify, &result, error);
}

static void add_outcome(cJSON *findings, const char *name, const char *success, const GError *error)
{
    add_finding(findings, name, error ? "problem" : "ok", error ? error->message : success);
}

static void examine_libraries(const Site *site, const TlaKit *kit, cJSON *findings)
{
    g_autofree char *unreadable = tla_kit_fact(kit, "unreadable");
    g_autoptr(GString) detail = g_string_new(NULL);
    json_each (path, tools_libraries(site->toolset))
        g_string_append_printf(detail, "%s%s", detail->len ? ", " : "", path->valuestring);
    if (unreadable)
        g_string_printf(detail, "%s is no jar or folder that can be read", unreadable);
    add_finding(findings, "modules", unreadable ? "problem" : "ok",
                detail->len ? detail->str
                            : "only the standard ones; for more, put CommunityModules-deps.jar or "
                              "TLAPS.tla beside tla2tools.jar");
}

static void examine_tlc(const Site *site, cJSON *findings)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Message) request = message_new("job");
    g_autoptr(Job) job = job_new(site, request, &error);
    g_auto(TlaKit) kit = {0};
    g_auto(TlcHealth) health = {0};
    if (!tla_kit_get(job, &kit, &error) || !tla_faults_examine(job, &kit, &health, &error)) {
        add_outcome(findings, "tlc", NULL, error);
        return;
    }
    g_autoptr(GString) detail = g_string_new(NULL);
    g_string_printf(detail, "TLC %s", health.version);
    if (health.remaining->len)
        g_string_append_printf(detail,
                               ". Specs that could meet these faults are refused until you install "
                               "a newer jar: it %s",
                               health.remaining->str);
    if (health.corrected->len)
        g_string_append_printf(detail, ". Faults that spind corrects: it %s",
                               health.corrected->str);
    else if (!health.remaining->len)
        g_string_append(detail, ", with none of the known faults");
    add_finding(findings, "tlc", health.remaining->len ? "warning" : "ok", detail->str);
    examine_libraries(site, &kit, findings);
}

static void examine_sandbox(const Config *config, cJSON *findings)
{
    if (!config->sandbox)
        add_finding(findings, "sandbox", "warning",
                    "off: users' models run with the daemon's rights; set \"sandbox\": true");
    else if (json_is(findings->child->prev, "status", "ok"))
        add_finding(findings, "sandbox", "ok",
                    config->embedded_c ? "on; embedded C is allowed inside it"
                                       : "on; embedded C is refused");
}

Message *doctor_examine(const Site *site)
{
    Message *reply = message_new(NULL);
    cJSON *findings = json_set_array(reply->head, "findings");
    examine_tools(site, findings);
    g_autoptr(GError) compiler_error = NULL;
    try_compiler(site, &compiler_error);
    add_outcome(findings, "compiler", "cc built a program that runs", compiler_error);
    for (const Trial *trial = TRIALS; trial < TRIALS + G_N_ELEMENTS(TRIALS); trial++) {
        if (trial->needs_jar && !json_text(site->config->json, "tla2tools") &&
            !tools_path(site->toolset, TOOL_TLA2TOOLS, NULL))
            continue;
        g_autoptr(GError) error = NULL;
        run_trial(site, trial, &error);
        add_outcome(findings, trial->name, trial->success, error);
        if (strcmp(trial->name, "promela") == 0)
            examine_sandbox(site->config, findings);
        if (trial->needs_jar && !error)
            examine_tlc(site, findings);
    }
    return reply;
}
