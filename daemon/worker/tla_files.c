#include "worker/tla_files.h"

#include "spind/text.h"
#include "worker/tools.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

/* Never the current folder: a jar there may be a student's. */
static const char *const FOLDERS[] = {
    "~/.local/share/tla",
    "~/.local/share/tlaplus",
    "~/.tlaplus",
    "/opt/tla",
    "/opt/tlaplus",
    "/usr/local/share/tla",
    "/usr/local/share/tlaplus",
    "/usr/local/share/java",
    "/usr/local/lib",
    "/usr/share/java",
    "/opt/TLA+Toolbox",
    "/opt/toolbox",
    "~/.vscode{,-server}/extensions/*.vscode-{ide,tlaplus}-*/tools",
    NULL,
};
#define COMMUNITY "CommunityModules{-deps,-deps-*,,-[0-9]*}.jar"
#define PROOFS                                                                                     \
    "{,tlaps/,tlaps/library/,tlapm/library/,tlapm/stdlib/,tlapm/lib/tlapm/stdlib/}TLAPS.tla"

/* Of several versions, the one whose name sorts last. `folder` is a pattern. */
static char *find_in(const char *folder, const char *name)
{
    g_autofree char *pattern = g_build_filename(folder, name, NULL);
    glob_t found = {0};
    glob(pattern, GLOB_BRACE | GLOB_TILDE_CHECK, NULL, &found);
    const char *best = NULL;
    for (size_t i = 0; i < found.gl_pathc; i++)
        best = !best || strverscmp(found.gl_pathv[i], best) > 0 ? found.gl_pathv[i] : best;
    char *path = g_strdup(best);
    globfree(&found);
    return path;
}

static char *find_anywhere(const char *name)
{
    char *path = NULL;
    for (const char *const *folder = FOLDERS; *folder && !path; folder++)
        path = find_in(*folder, name);
    return path;
}

char *tla_files_find_jar(void)
{
    return find_anywhere("tla2tools.jar");
}

/* The jar may be a link, and either end of it may have the libraries beside it. */
static char *find_library(const char *jar, const char *name)
{
    g_autofree char *real = realpath(jar, NULL);
    for (const char *const *end = WORDS(jar, real); *end; end++) {
        g_autoptr(GString) folder = g_string_new(NULL);
        for (const char *at = *end; strchr(at, '/'); at++)
            g_string_append_printf(folder, "%s%c", strchr("*?[{\\~", *at) ? "\\" : "", *at);
        char *path = find_in(folder->len ? folder->str : ".", name);
        if (path)
            return path;
    }
    return find_anywhere(name);
}

static void stamp_file(GChecksum *stamps, const char *path)
{
    g_autofree char *stamp = tools_stamp(path), *line = g_strconcat(path, " ", stamp, NULL);
    g_checksum_update(stamps, (const guchar *)line, -1);
}

static void add_library(cJSON *paths, GChecksum *stamps, const char *path)
{
    g_autofree char *real = realpath(path, NULL);
    path = real ? real : path;
    json_each (earlier, paths)
        if (strcmp(earlier->valuestring, path) == 0)
            return;
    json_append_text(paths, path);
    stamp_file(stamps, path);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *file = g_build_filename(path, name, NULL);
        if (g_str_has_suffix(name, ".tla"))
            stamp_file(stamps, file);
    }
}

cJSON *tla_files_libraries(const Config *config, const char *jar)
{
    g_autoptr(cJSON) libraries = cJSON_CreateObject();
    g_autoptr(GChecksum) stamps = g_checksum_new(G_CHECKSUM_SHA256);
    cJSON *paths = json_set_array(libraries, "paths");
    json_each (named, json_get(config->json, "tla_libraries"))
        add_library(paths, stamps, named->valuestring);
    g_autofree char *community = jar ? find_library(jar, COMMUNITY) : NULL;
    g_autofree char *proofs = jar ? find_library(jar, PROOFS) : NULL;
    if (community)
        add_library(paths, stamps, community);
    if (proofs) {
        g_autofree char *folder = g_path_get_dirname(proofs);
        add_library(paths, stamps, folder);
    }
    json_set_text(libraries, "stamp", g_checksum_get_string(stamps));
    return json_first(paths) ? g_steal_pointer(&libraries) : NULL;
}
