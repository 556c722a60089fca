#include "worker/tools.h"

#include "spind/blob.h"
#include "spind/fault.h"
#include "spind/files.h"
#include "spind/text.h"
#include "worker/process.h"
#include "worker/tla_files.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define PROBE_SECONDS 2

static const struct {
    const char *name;         /* its key in the configuration too */
    const char *version_flag; /* NULL: not a program */
    const char *cure;
} TOOLS[] = {
    [TOOL_SPIN] = {"spin", "-V", "install the package spin"},
    [TOOL_CC] = {"cc", "--version", "install the packages gcc and libc6-dev"},
    [TOOL_QUICK_CC] = {"quick_cc", "--version", "install the package tcc"},
    /* Unlike -version, this one starts no virtual machine. */
    [TOOL_JAVA] = {"java", "--full-version", "install the package default-jre-headless"},
    [TOOL_TLA2TOOLS] = {"tla2tools", NULL,
                        "download tla2tools.jar from https://github.com/tlaplus/tlaplus/releases "
                        "into /opt/tla or ~/.local/share/tla"},
    [TOOL_BWRAP] = {"bwrap", "--version", "install the package bubblewrap"},
};

static char *find(const Config *config, Tool tool)
{
    const char *wanted = json_text(config->json, TOOLS[tool].name);
    if (!wanted && tool == TOOL_TLA2TOOLS)
        return tla_files_find_jar();
    char *path = !wanted                    ? NULL
                 : TOOLS[tool].version_flag ? g_find_program_in_path(wanted)
                                            : g_strdup(wanted);
    bool optional = tool == TOOL_QUICK_CC && (!wanted || strcmp(wanted, "tcc") == 0);
    return !path && optional ? find(config, TOOL_CC) : path;
}

char *tools_stamp(const char *path)
{
    struct stat info;
    if (!path || stat(path, &info) != 0 || !S_ISREG(info.st_mode))
        return NULL;
    return g_strdup_printf("%jd bytes at %jd.%09ld", (intmax_t)info.st_size,
                           (intmax_t)info.st_mtim.tv_sec, info.st_mtim.tv_nsec);
}

static char *version_of(const char *path, const char *flag)
{
    Process process = {.argv = WORDS(path, flag),
                       .folder = "/",
                       .wall_seconds = PROBE_SECONDS,
                       .output_bytes = MIB};
    g_auto(ProcessResult) result = {0};
    if (!flag || !process_run(&process, &result, NULL) || !process_succeeded(&result))
        return NULL;
    g_string_truncate(result.output, strcspn(result.output->str, "\n"));
    return text_excerpt(result.output->str, 200);
}

static void describe(const Config *config, Tool tool, cJSON *entry)
{
    g_autofree char *found = find(config, tool);
    g_autofree char *stamp = tools_stamp(found);
    /* The sandbox lacks /etc/alternatives, so links are followed here. */
    g_autofree char *path = stamp ? realpath(found, NULL) : NULL;
    if (path) {
        g_autofree char *version = version_of(path, TOOLS[tool].version_flag);
        json_set_text(entry, "path", path);
        json_set_text(entry, "version", version);
        json_set_text(entry, "stamp", stamp);
        return;
    }
    const char *name = TOOLS[tool].name, *wanted = json_text(config->json, name);
    g_autofree char *cure =
        g_strdup_printf("%s was not found: %s, or set \"%s\" in spind's configuration",
                        wanted ? wanted : name, TOOLS[tool].cure, name);
    json_set_text(entry, "missing", cure);
}

static cJSON *find_libraries(const Config *config)
{
    g_autofree char *jar = find(config, TOOL_TLA2TOOLS);
    return tla_files_libraries(config, jar);
}

cJSON *tools_probe(const Config *config)
{
    cJSON *toolset = cJSON_CreateObject();
    json_set_text(json_set_object(toolset, "spind"), "version", SPIND_VERSION);
    for (Tool tool = 0; tool < TOOL_KINDS; tool++)
        describe(config, tool, json_set_object(toolset, TOOLS[tool].name));
    cJSON *libraries = find_libraries(config);
    if (libraries)
        json_set(toolset, "tla_libraries", libraries);
    return toolset;
}

bool tools_changed(const Config *config, const cJSON *toolset)
{
    for (Tool tool = 0; tool < TOOL_KINDS; tool++) {
        g_autofree char *path = find(config, tool);
        g_autofree char *stamp = tools_stamp(path);
        if (!json_is(json_get(toolset, TOOLS[tool].name), "stamp", stamp))
            return true;
    }
    g_autoptr(cJSON) libraries = find_libraries(config);
    return !json_is(json_get(toolset, "tla_libraries"), "stamp", json_text(libraries, "stamp"));
}

const char *tools_path(const cJSON *toolset, Tool tool, GError **error)
{
    const cJSON *entry = json_get(toolset, TOOLS[tool].name);
    const char *path = json_text(entry, "path");
    if (!path)
        fault(error, FAULT_INTERNAL, "%s", json_text(entry, "missing"));
    return path;
}

const cJSON *tools_libraries(const cJSON *toolset)
{
    return json_get(json_get(toolset, "tla_libraries"), "paths");
}

bool tools_library_is_jar(const char *path)
{
    return path_has_extension(path, ".jar");
}
