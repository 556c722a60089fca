/* Finds the programs that checkers run. A toolset is the JSON object
 * {name: {"path", "version", "stamp"} or {"missing": cure}}, which is stored with each job. */
#pragma once

#include "config.h"

typedef enum {
    TOOL_SPIN,
    TOOL_CC,
    TOOL_QUICK_CC, /* cc stands in when there is none; every compiler takes -O0 */
    TOOL_JAVA,
    TOOL_TLA2TOOLS,
    TOOL_BWRAP,
    TOOL_KINDS
} Tool;

/* Unlike the program's path, this still leads to the running version after an upgrade. */
#define OWN_PROGRAM "/proc/self/exe"

/* Size and time, which tell one build of a file from another; NULL if there is no such file. */
char *tools_stamp(const char *path);

cJSON *tools_probe(const Config *config);
/* True if a tool came, went or was replaced since it was probed. */
bool tools_changed(const Config *config, const cJSON *toolset);
/* The absolute path, or NULL and an error that names the cure. */
const char *tools_path(const cJSON *toolset, Tool tool, GError **error);
/* The paths of the libraries of TLA+ modules, or NULL. Each is a jar or a folder. */
const cJSON *tools_libraries(const cJSON *toolset);
bool tools_library_is_jar(const char *path);
