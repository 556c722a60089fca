#include "checkers/tla/spec.h"

#include "checkers/tla/constants.h"
#include "checkers/tla/implied.h"
#include "spind/fault.h"
#include "spind/text.h"
#include "spind/tla_config.h"

#include <string.h>

#define LARGEST_FILE_MIB 8
#define MOST_MODULES 500
#define LONGEST_NAME 200

static const char *const STANDARD_MODULES[] = {"Bags",      "FiniteSets",    "Integers", "Json",
                                               "Naturals",  "Randomization", "RealTime", "Reals",
                                               "Sequences", "TLC",           "TLCExt",   "Toolbox",
                                               NULL};

static char *read_clean(const Job *job, const char *path, GError **error)
{
    GBytes *content = job_file(job, path, error);
    if (!content)
        return NULL;
    if (g_bytes_get_size(content) > LARGEST_FILE_MIB * MIB) {
        fault_in(error, FAULT_LIMIT, path, "larger than the limit of %d MiB", LARGEST_FILE_MIB);
        return NULL;
    }
    return text_check_utf8(content, path, error) ? tla_text_clean(g_bytes_get_data(content, NULL))
                                                 : NULL;
}

static void module_free(void *data)
{
    TlaModule *module = data;
    g_free(module->path);
    g_free(module->text);
    tla_outline_clear(&module->outline);
    g_free(module);
}

TlaModule *tla_module_new(const char *path, char *text)
{
    TlaModule *module = g_new(TlaModule, 1);
    *module = (TlaModule){g_strdup(path), text, tla_outline(text)};
    return module;
}

/* `name` is what another module calls it. The first one may be in a file of any name. */
static bool add_module(TlaSpec *spec, const Job *job, const char *path, const char *name,
                       GError **error)
{
    if (spec->modules->len == MOST_MODULES)
        return fault_in(error, FAULT_LIMIT, tla_spec_root(spec)->path,
                        "more than the limit of %d modules", MOST_MODULES);
    char *text = read_clean(job, path, error);
    if (!text)
        return false;
    TlaModule *module = tla_module_new(path, text);
    g_ptr_array_add(spec->modules, module);

    const TlaOutline *outline = &module->outline;
    if (!outline->name)
        return fault_at(error, FAULT_SYNTAX, path, 1, 0,
                        "no line of the form ---- MODULE Name ----, with plain hyphens");
    if (strlen(outline->name) > LONGEST_NAME)
        return fault_at(error, FAULT_LIMIT, path, outline->line, 0,
                        "the module's name is longer than %d characters", LONGEST_NAME);
    if (name && strcmp(name, outline->name) != 0)
        return fault_at(error, FAULT_SYNTAX, path, outline->line, 0,
                        "the module is called %s, but must be called %s like its file",
                        outline->name, name);
    return true;
}

/* NULL if no such file was submitted. */
static char *find_import(const Job *job, const TlaModule *from, const char *name)
{
    g_auto(GStrv) names = tla_import_names(from->path, name);
    for (char **written = names; *written; written++) {
        g_autofree char *path = path_resolve(from->path, *written);
        if (path && (files_get(job->files, path) || json_get(json_get(job->spec, "refused"), path)))
            return g_steal_pointer(&path);
    }
    return NULL;
}

static bool add_imports(TlaSpec *spec, const Job *job, const TlaModule *module, GError **error)
{
    for (guint i = 0; i < module->outline.imports->len; i++) {
        const char *name = g_array_index(module->outline.imports, TlaImport, i).name;
        g_autofree char *path = find_import(job, module, name);
        bool reserved = spec->graded && (g_strv_contains(STANDARD_MODULES, name) || *name == '_');
        if (path && !reserved && !tla_spec_module(spec, name) &&
            !add_module(spec, job, path, name, error))
            return false;
    }
    return true;
}

static void read_config(TlaSpec *spec)
{
    g_autoptr(GArray) settings = tla_config_read(spec->config);
    spec->has_behaviour = tla_config_find(settings, TLA_BEHAVIOUR, NULL);
    spec->has_view = tla_config_find(settings, TLA_VIEW, NULL);
    tla_config_each (setting, settings) {
        if (setting->role == TLA_PROPERTY)
            g_ptr_array_add(spec->properties, g_strdup(setting->name));
        if (setting->role == TLA_CONSTRAINT || setting->role == TLA_VIEW)
            g_ptr_array_add(spec->constraints, g_strdup(setting->name));
    }
}

bool tla_spec_drop_symmetry(TlaSpec *spec)
{
    g_autoptr(GArray) settings = tla_config_read(spec->config);
    const TlaSetting *symmetry = tla_config_find(settings, TLA_SYMMETRY, NULL);
    if (symmetry)
        tla_config_erase(spec->config, symmetry);
    return symmetry;
}

/* The Toolbox passes this setting on TLC's command line, not in the .cfg. */
static void follow_toolbox(TlaSpec *spec, const Job *job)
{
    g_autofree char *name = tla_toolbox_settings(spec->config_path);
    g_autofree char *path = name ? path_resolve(spec->config_path, name) : NULL;
    GBytes *settings = path ? files_get(job->files, path) : NULL;
    g_autoptr(GArray) own = tla_config_read(spec->config);
    if (settings && !tla_config_find(own, TLA_DEADLOCK, NULL) &&
        strstr(g_bytes_get_data(settings, NULL),
               "\"modelCorrectnessCheckDeadlock\" value=\"false\"")) {
        g_autofree char *written = spec->config;
        spec->config = g_strconcat("CHECK_DEADLOCK FALSE ", written, NULL);
    }
}

/* TLC recognises a state by a fingerprint that takes only the low byte of each UTF-16 unit of a
 * string. It would take "あ" (U+3042) for "B" and skip states without a word. `seen` maps the low
 * bytes to the first string that had them. */
static bool check_strings(const char *path, const char *text, GHashTable *seen, GError **error)
{
    for (TlaToken token = tla_token_before(text); tla_token_next(&token);) {
        if (*token.start != '"')
            continue;
        g_autofree char *string = tla_token_text(&token);
        g_autofree gunichar2 *units = g_utf8_to_utf16(string, -1, NULL, NULL, NULL);
        g_autoptr(GString) low_bytes = g_string_new(NULL);
        for (const gunichar2 *unit = units; *unit; unit++)
            g_string_append_printf(low_bytes, "%02x", *unit & 0xFF);
        const char *twin = g_hash_table_lookup(seen, low_bytes->str);
        if (twin && strcmp(twin, string) != 0)
            return fault_at(error, FAULT_INPUT, path, token.line, 0,
                            "TLC cannot tell the string %s from %s in a state; rename one", string,
                            twin);
        g_hash_table_insert(seen, g_strdup(low_bytes->str), g_steal_pointer(&string));
    }
    return true;
}

TlaSpec *tla_spec_read(const Job *job, const char *model, bool graded, GError **error)
{
    g_autoptr(TlaSpec) spec = g_new(TlaSpec, 1);
    *spec = (TlaSpec){.modules = g_ptr_array_new_with_free_func(module_free),
                      .properties = g_ptr_array_new_with_free_func(g_free),
                      .constraints = g_ptr_array_new_with_free_func(g_free),
                      .shadowed = g_ptr_array_new_with_free_func(g_free),
                      .flags = g_ptr_array_new_with_free_func(g_free),
                      .graded = graded};
    if (!add_module(spec, job, model, NULL, error))
        return NULL;
    for (guint i = 0; i < spec->modules->len; i++)
        if (!add_imports(spec, job, spec->modules->pdata[i], error))
            return NULL;
    return g_steal_pointer(&spec);
}

TlaSpec *tla_spec_gather(const Job *job, const char *model, const char *config,
                         const cJSON *defines, bool graded, GError **error)
{
    g_autoptr(TlaSpec) spec = tla_spec_read(job, model, graded, error);
    if (!spec)
        return NULL;
    spec->config_path = g_strdup(config ? config : model);
    spec->implied = !config;
    g_autoptr(GHashTable) strings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    if (config && !((spec->config = read_clean(job, config, error)) &&
                    check_strings(config, spec->config, strings, error)))
        return NULL;
    for (guint i = 0; i < spec->modules->len; i++) {
        const TlaModule *module = spec->modules->pdata[i];
        if (!check_strings(module->path, module->text, strings, error))
            return NULL;
    }
    if (!config && !(spec->config = tla_implied_config(spec, defines, error)))
        return NULL;
    if (defines && !tla_constants_set(spec, defines, error))
        return NULL;
    follow_toolbox(spec, job);
    read_config(spec);
    /* The teacher cannot vouch for a student's spec, and a tour must tell its processes apart. */
    if (graded)
        tla_spec_drop_symmetry(spec);
    return g_steal_pointer(&spec);
}

void tla_spec_free(TlaSpec *spec)
{
    g_ptr_array_unref(spec->modules);
    g_ptr_array_unref(spec->properties);
    g_ptr_array_unref(spec->constraints);
    g_ptr_array_unref(spec->shadowed);
    g_ptr_array_unref(spec->flags);
    g_free(spec->config_path);
    g_free(spec->config);
    g_free(spec);
}

void tla_spec_tell(TlaSpec *spec, const char *name, const char *value)
{
    g_ptr_array_add(spec->flags, g_strdup_printf("-Dspind.%s=%s", name, value));
}

TlaModule *tla_spec_root(const TlaSpec *spec)
{
    return spec->modules->pdata[0];
}

const TlaModule *tla_spec_module(const TlaSpec *spec, const char *name)
{
    for (guint i = 0; i < spec->modules->len; i++) {
        const TlaModule *module = spec->modules->pdata[i];
        if (g_strcmp0(module->outline.name, name) == 0)
            return module;
    }
    return NULL;
}

GPtrArray *tla_spec_family(const TlaSpec *spec)
{
    GPtrArray *family = g_ptr_array_new();
    g_ptr_array_add(family, tla_spec_root(spec));
    for (guint i = 0; i < family->len; i++) {
        const GArray *imports = ((const TlaModule *)family->pdata[i])->outline.imports;
        for (guint j = 0; j < imports->len; j++) {
            const TlaImport *import = &g_array_index(imports, TlaImport, j);
            const TlaModule *module = import->extended ? tla_spec_module(spec, import->name) : NULL;
            if (module && !g_ptr_array_find(family, module, NULL))
                g_ptr_array_add(family, (void *)module);
        }
    }
    return family;
}

GPtrArray *tla_spec_constants(const TlaSpec *spec)
{
    g_autoptr(GPtrArray) family = tla_spec_family(spec);
    GPtrArray *names = g_ptr_array_new();
    for (guint i = 0; i < family->len; i++)
        g_ptr_array_extend(names, ((const TlaModule *)family->pdata[i])->outline.constants, NULL,
                           NULL);
    return names;
}

bool tla_spec_has_variables(const TlaSpec *spec)
{
    g_autoptr(GPtrArray) family = tla_spec_family(spec);
    for (guint i = 0; i < family->len; i++) {
        const TlaOutline *outline = &((const TlaModule *)family->pdata[i])->outline;
        if (outline->has_variables || outline->algorithm_end)
            return true;
    }
    return false;
}

bool tla_spec_is_assumptions(const TlaSpec *spec)
{
    bool any = false;
    for (guint i = 0; i < spec->modules->len; i++)
        any = any || ((const TlaModule *)spec->modules->pdata[i])->outline.has_assumptions;
    return any && !spec->has_behaviour && spec->properties->len == 0 &&
           !tla_spec_has_variables(spec);
}

const TlaModule *tla_spec_find(const TlaSpec *spec, const char *pattern, unsigned *line)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    for (guint i = 0; i < spec->modules->len; i++) {
        const TlaModule *module = spec->modules->pdata[i];
        g_autoptr(GMatchInfo) match = NULL;
        int start;
        if (g_regex_match(regex, module->text, 0, &match) &&
            g_match_info_fetch_pos(match, 0, &start, NULL)) {
            if (line)
                *line = text_line_at(module->text, start);
            return module;
        }
    }
    return NULL;
}

unsigned tla_module_defines(const TlaModule *module, const char *name)
{
    unsigned named = 0;
    for (TlaToken token = tla_token_before(module->text); tla_token_next(&token);) {
        if (named && (tla_token_is(&token, "==") || strncmp(token.start, "≜", strlen("≜")) == 0))
            return named;
        named = tla_token_is(&token, name) ? token.line : 0;
    }
    return 0;
}

bool tla_spec_defines(const TlaSpec *spec, const char *name)
{
    g_autoptr(GPtrArray) family = tla_spec_family(spec);
    for (guint i = 0; i < family->len; i++)
        if (tla_module_defines(family->pdata[i], name))
            return true;
    return false;
}

Files *tla_spec_files(const TlaSpec *spec)
{
    Files *files = files_new();
    for (guint i = 0; i < spec->modules->len; i++) {
        const TlaModule *module = spec->modules->pdata[i];
        g_autofree char *file = g_strconcat(module->outline.name, ".tla", NULL);
        files_put_text(files, file, module->text);
    }
    g_autofree char *config = g_strconcat(tla_spec_root(spec)->outline.name, ".cfg", NULL);
    files_put_text(files, config, spec->config);
    return files;
}
