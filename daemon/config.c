#include "config.h"

#include "host_memory.h"
#include "spind/fault.h"
#include "spind/files.h"
#include "spind/json_file.h"

#include <math.h>
#include <string.h>
#include <uv.h>

extern const char asset_spind_json[];

typedef enum { TEXT, TEXTS, FLAG, COUNT, SECONDS } SettingType;

#define NO_FIELD SIZE_MAX
#define FIELD(name) offsetof(Config, name)
#define LARGEST 1e9
#define MOST_SLURM_WORKERS 4096
#define SLURM_DEFAULTS                                                                             \
    ((SlurmConfig){.workers = 4, .cpus = 1, .idle_seconds = 60, .srun = "srun", .scratch = "/tmp"})

typedef struct {
    const char *path;
    SettingType type;
    size_t field;  /* NO_FIELD: read from the JSON by whoever needs it */
    bool nullable; /* null leaves the field as it was */
    int least;
} Setting;

#define STAGE_SETTINGS(name, kind)                                                                 \
    {"limits." name ".seconds", SECONDS, FIELD(stages[kind].seconds), false, 0},                   \
        {"limits." name ".memory_mb", COUNT, FIELD(stages[kind].memory_mb), false, 1},             \
    {                                                                                              \
        "limits." name ".output_mb", COUNT, FIELD(stages[kind].output_mb), false, 1                \
    }

static const Setting SETTINGS[] = {
    {"spin", TEXT, NO_FIELD, false, 0},
    {"cc", TEXT, NO_FIELD, false, 0},
    {"quick_cc", TEXT, NO_FIELD, true, 0},
    {"java", TEXT, NO_FIELD, false, 0},
    {"tla2tools", TEXT, NO_FIELD, true, 0},
    {"tla_libraries", TEXTS, NO_FIELD, false, 0},
    {"bwrap", TEXT, NO_FIELD, false, 0},
    {"jobs", COUNT, FIELD(jobs), true, 0},
    {"staff_group", TEXT, FIELD(staff_group), true, 0},
    {"gateway", TEXT, FIELD(gateway), true, 0},
    {"gateway_staff", TEXTS, FIELD(gateway_staff), false, 0},
    {"prune_after_days", COUNT, FIELD(prune_after_days), true, 1},
    {"sandbox", FLAG, FIELD(sandbox), false, 0},
    {"sandbox_paths", TEXTS, FIELD(sandbox_paths), false, 0},
    {"embedded_c", FLAG, FIELD(embedded_c), false, 0},
    {"slurm.workers", COUNT, FIELD(slurm.workers), true, 1},
    {"slurm.cpus", COUNT, FIELD(slurm.cpus), true, 1},
    {"slurm.partition", TEXT, FIELD(slurm.partition), true, 0},
    {"slurm.account", TEXT, FIELD(slurm.account), true, 0},
    {"slurm.memory_mb", COUNT, FIELD(slurm.memory_mb), true, 256},
    {"slurm.time_minutes", COUNT, FIELD(slurm.time_minutes), true, 1},
    {"slurm.idle_seconds", SECONDS, FIELD(slurm.idle_seconds), true, 0},
    {"slurm.srun", TEXT, FIELD(slurm.srun), true, 0},
    {"slurm.program", TEXT, FIELD(slurm.program), true, 0},
    {"slurm.scratch", TEXT, FIELD(slurm.scratch), true, 0},
    STAGE_SETTINGS("translate", STAGE_TRANSLATE),
    STAGE_SETTINGS("generate", STAGE_GENERATE),
    STAGE_SETTINGS("compile", STAGE_COMPILE),
    STAGE_SETTINGS("verify", STAGE_VERIFY),
    STAGE_SETTINGS("replay", STAGE_REPLAY),
    {"limits.max_seconds", SECONDS, FIELD(max_seconds), false, 0},
    {"limits.disk_mb", COUNT, FIELD(disk_mb), false, 1},
    {"limits.processes", COUNT, FIELD(processes), false, 1},
    {"limits.total_memory_mb", COUNT, FIELD(total_memory_mb), true, 1},
    {"limits.user.queued_jobs", COUNT, FIELD(quotas.queued_jobs), false, 1},
    {"limits.user.connections", COUNT, FIELD(quotas.connections), false, 1},
    {"limits.user.stored_mb", COUNT, FIELD(quotas.stored_mb), false, 1},
    {"limits.user.upload_mb", COUNT, FIELD(quotas.upload_mb), false, 1},
};

const char *stage_name(StageKind kind)
{
    static const char *const NAMES[] = {"translate", "generate", "compile", "verify", "replay"};
    return NAMES[kind];
}

static bool is_texts(const cJSON *value)
{
    json_each (item, value)
        if (!cJSON_IsString(item))
            return false;
    return cJSON_IsArray(value);
}

static bool assign(Config *config, const Setting *setting, const cJSON *value, GError **error)
{
    const char *unused;
    void *field = setting->field == NO_FIELD ? (void *)&unused : (char *)config + setting->field;
    double number = cJSON_GetNumberValue(value);
    if (cJSON_IsNull(value) && setting->nullable)
        return true;
    switch (setting->type) {
    case TEXT:
        *(const char **)field = cJSON_GetStringValue(value);
        return cJSON_IsString(value) ||
               fault(error, FAULT_INPUT, "%s must be a string", setting->path);
    case TEXTS:
        *(const cJSON **)field = value;
        return is_texts(value) ||
               fault(error, FAULT_INPUT, "%s must be a list of strings", setting->path);
    case FLAG:
        *(bool *)field = cJSON_IsTrue(value);
        return cJSON_IsBool(value) ||
               fault(error, FAULT_INPUT, "%s must be true or false", setting->path);
    case COUNT:
        *(int *)field = value->valueint;
        return (number >= setting->least && number <= LARGEST && number == floor(number)) ||
               fault(error, FAULT_INPUT, "%s must be a whole number, at least %d", setting->path,
                     setting->least);
    case SECONDS:
        *(double *)field = number;
        return (number > 0 && number <= LARGEST) ||
               fault(error, FAULT_INPUT, "%s must be a positive number", setting->path);
    }
    g_assert_not_reached();
}

static bool read_group(Config *config, const cJSON *group, const char *prefix, GError **error);

static bool read_member(Config *config, const cJSON *member, const char *prefix, GError **error)
{
    g_autofree char *path = g_strconcat(prefix, member->string, NULL);
    g_autofree char *inner = g_strconcat(path, ".", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(SETTINGS) && !strchr(member->string, '.'); i++) {
        if (strcmp(SETTINGS[i].path, path) == 0)
            return assign(config, &SETTINGS[i], member, error);
        if (g_str_has_prefix(SETTINGS[i].path, inner))
            return cJSON_IsObject(member) || cJSON_IsNull(member)
                       ? read_group(config, member, inner, error)
                       : fault(error, FAULT_INPUT, "%s must be an object", path);
    }
    return fault(error, FAULT_INPUT, "unknown key \"%s\"", path);
}

static bool read_group(Config *config, const cJSON *group, const char *prefix, GError **error)
{
    json_each (member, group)
        if (!read_member(config, member, prefix, error))
            return false;
    return true;
}

/* Null in place of a group keeps the group's defaults. */
static void merge(cJSON *into, const cJSON *from)
{
    json_each (member, from) {
        cJSON *old = json_get(into, member->string);
        if (cJSON_IsObject(old) && (cJSON_IsObject(member) || cJSON_IsNull(member)))
            merge(old, member);
        else
            json_set_copy(into, member->string, member);
    }
}

static bool check_slurm(const SlurmConfig *slurm, GError **error)
{
    if (slurm->workers > MOST_SLURM_WORKERS)
        return fault(error, FAULT_INPUT, "slurm.workers may be at most %d", MOST_SLURM_WORKERS);
    return !slurm->scratch || g_path_is_absolute(slurm->scratch) ||
           fault(error, FAULT_INPUT, "slurm.scratch must be an absolute path");
}

Config *config_from_json(const cJSON *settings, GError **error)
{
    g_autoptr(Config) config = g_new0(Config, 1);
    config->json = cJSON_Parse(asset_spind_json);
    merge(config->json, settings);
    config->jobs = uv_available_parallelism();
    if (cJSON_IsObject(json_get(config->json, "slurm")))
        config->slurm = SLURM_DEFAULTS;
    if (!read_group(config, config->json, "", error) || !check_slurm(&config->slurm, error))
        return NULL;
    if (!config->total_memory_mb)
        config->total_memory_mb = MEMORY_FOR_JOBS(host_memory_allowed_mb("/"));
    for (StageLimits *stage = config->stages; stage < config->stages + STAGE_KINDS; stage++) {
        config->most_memory_mb = MAX(config->most_memory_mb, stage->memory_mb);
        stage->memory_mb = MIN(stage->memory_mb, config->total_memory_mb);
    }
    return g_steal_pointer(&config);
}

static cJSON *read_settings(const char *path, GError **error)
{
    if (!path)
        return cJSON_CreateObject();
    g_autoptr(GBytes) content = file_read(path, error);
    if (content)
        return json_file_parse(content, path, error);
    g_prefix_error(error, "%s: ", path);
    return NULL;
}

Config *config_load(const char *path, GError **error)
{
    g_autoptr(cJSON) settings = read_settings(path, error);
    if (!settings)
        return NULL;
    const char *jar = g_getenv("TLA2TOOLS_JAR");
    if (!json_get(settings, "tla2tools") || cJSON_IsNull(json_get(settings, "tla2tools")))
        json_set_text(settings, "tla2tools", jar && *jar ? jar : NULL);
    Config *config = config_from_json(settings, error);
    if (!config)
        g_prefix_error(error, "%s: ", path);
    return config;
}

void config_free(Config *config)
{
    if (config)
        cJSON_Delete(config->json);
    g_free(config);
}
