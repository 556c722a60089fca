/* A .cfg belongs to the module of its name. Failing that, it belongs to one beside it that it fits:
 * the module knows every name in it, and it sets every constant of the module. Among several, the
 * name decides, then the module that the others extend, then the lack of a .cfg of its own. */
#include "submit/tla_folder.h"

#include "spind/formats.h"
#include "spind/tla_config.h"

#include <string.h>

static const char *const TRANSLATED[] = {"Spec", "Init", "Next", "Termination", NULL};

typedef struct {
    const char *path;
    char *stem; /* the file's name without the extension, in lower case */
    bool has_config;
    char *text; /* NULL until it is read, like the outline and the words */
    TlaOutline outline;
    GHashTable *words;
} Module;

struct TlaFolder {
    FileReader *read;
    void *root;
    GHashTable *modules;   /* path -> Module */
    GHashTable *by_folder; /* folder -> array of Module */
};

static void module_free(void *data)
{
    Module *module = data;
    g_free(module->stem);
    g_free(module->text);
    tla_outline_clear(&module->outline);
    g_clear_pointer(&module->words, g_hash_table_unref);
    g_free(module);
}

static char *stem_of(const char *path)
{
    g_autofree char *name = g_path_get_basename(path), *stem = path_without_extension(name);
    return g_ascii_strdown(stem, -1);
}

static GPtrArray *modules_beside(TlaFolder *folder, const char *path)
{
    g_autofree char *parent = g_path_get_dirname(path);
    if (!g_hash_table_contains(folder->by_folder, parent))
        g_hash_table_insert(folder->by_folder, g_strdup(parent), g_ptr_array_new());
    return g_hash_table_lookup(folder->by_folder, parent);
}

static Module *namesake_of(const TlaFolder *folder, const char *config)
{
    g_autofree char *stem = path_without_extension(config), *path = g_strconcat(stem, ".tla", NULL);
    return g_hash_table_lookup(folder->modules, path);
}

TlaFolder *tla_folder_new(const GPtrArray *paths, FileReader *read, void *root)
{
    TlaFolder *folder = g_new(TlaFolder, 1);
    *folder = (TlaFolder){
        read, root, g_hash_table_new_full(g_str_hash, g_str_equal, NULL, module_free),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref)};
    for (guint i = 0; i < paths->len; i++) {
        if (!format_is(paths->pdata[i], LANGUAGE_TLA))
            continue;
        Module *module = g_new(Module, 1);
        *module = (Module){.path = paths->pdata[i], .stem = stem_of(paths->pdata[i])};
        g_hash_table_insert(folder->modules, paths->pdata[i], module);
        g_ptr_array_add(modules_beside(folder, module->path), module);
    }
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        Module *module = path_has_extension(path, ".cfg") ? namesake_of(folder, path) : NULL;
        if (module)
            module->has_config = true;
    }
    return folder;
}

void tla_folder_free(TlaFolder *folder)
{
    g_hash_table_unref(folder->by_folder);
    g_hash_table_unref(folder->modules);
    g_free(folder);
}

static char *read_clean(const TlaFolder *folder, const char *path)
{
    g_autoptr(GBytes) content = folder->read(folder->root, path, NULL);
    return tla_text_clean(content ? g_bytes_get_data(content, NULL) : "");
}

static void load(const TlaFolder *folder, Module *module)
{
    if (module->text)
        return;
    module->text = read_clean(folder, module->path);
    module->outline = tla_outline(module->text);
    module->words = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (TlaToken token = tla_token_before(module->text); tla_token_next(&token);)
        if (tla_token_is_word(&token))
            g_hash_table_add(module->words, tla_token_text(&token));
}

/* The module, those that it extends and, if asked, those whose definitions INSTANCE brings in. */
static GPtrArray *family_of(const TlaFolder *folder, Module *head, bool with_instances)
{
    GPtrArray *family = g_ptr_array_new();
    g_ptr_array_add(family, head);
    for (guint i = 0; i < family->len; i++) {
        Module *module = family->pdata[i];
        load(folder, module);
        for (guint j = 0; j < module->outline.imports->len; j++) {
            const TlaImport *import = &g_array_index(module->outline.imports, TlaImport, j);
            g_autofree char *file = g_strconcat(import->name, ".tla", NULL);
            g_autofree char *path = path_resolve(module->path, file);
            Module *other = path ? g_hash_table_lookup(folder->modules, path) : NULL;
            if (other && (import->extended || (with_instances && !import->named)) &&
                !g_ptr_array_find(family, other, NULL))
                g_ptr_array_add(family, other);
        }
    }
    return family;
}

static bool knows(const GPtrArray *family, const char *name)
{
    for (guint i = 0; i < family->len; i++) {
        const Module *module = family->pdata[i];
        if (g_hash_table_contains(module->words, name) ||
            (module->outline.algorithm_end && g_strv_contains(TRANSLATED, name)))
            return true;
    }
    return false;
}

static bool fits(const TlaFolder *folder, Module *module, const GArray *config)
{
    g_autoptr(GPtrArray) known = family_of(folder, module, true);
    tla_config_each (setting, config)
        if (setting->role != TLA_DEADLOCK && setting->role != TLA_CONSTANT &&
            !knows(known, setting->name))
            return false;
    g_autoptr(GPtrArray) extended = family_of(folder, module, false);
    for (guint i = 0; i < extended->len; i++) {
        const GPtrArray *constants = ((const Module *)extended->pdata[i])->outline.constants;
        for (guint j = 0; j < constants->len; j++)
            if (!tla_config_find(config, TLA_CONSTANT, constants->pdata[j]))
                return false;
    }
    return true;
}

/* Keeps those with the highest score, and returns it. */
static size_t keep_best(GPtrArray *modules, const size_t *scores)
{
    size_t best = 0;
    for (guint i = 0; i < modules->len; i++)
        best = MAX(best, scores[i]);
    for (guint i = modules->len; i-- > 0;)
        if (scores[i] < best)
            g_ptr_array_remove_index(modules, i);
    return best;
}

/* False if no module's name is part of the stem. */
static bool keep_nearest_name(GPtrArray *modules, const char *stem)
{
    g_autofree size_t *scores = g_new0(size_t, modules->len + 1);
    for (guint i = 0; i < modules->len; i++) {
        const char *name = ((const Module *)modules->pdata[i])->stem;
        bool named = g_str_has_prefix(stem, name) || g_str_has_suffix(stem, name) ||
                     (strlen(name) > 2 && strstr(stem, name));
        scores[i] = named ? strlen(name) : 0;
    }
    return keep_best(modules, scores) > 0;
}

static void keep_plainest(const TlaFolder *folder, GPtrArray *modules)
{
    g_autofree size_t *scores = g_new0(size_t, modules->len + 1);
    for (guint i = 0; i < modules->len; i++) {
        g_autoptr(GPtrArray) family = family_of(folder, modules->pdata[i], true);
        bool builds_on_another = false;
        for (guint j = 1; j < family->len && !builds_on_another; j++)
            builds_on_another = g_ptr_array_find(modules, family->pdata[j], NULL);
        scores[i] = 2 * !builds_on_another + !((const Module *)modules->pdata[i])->has_config;
    }
    keep_best(modules, scores);
}

static const char *path_at(const GPtrArray *modules, guint index)
{
    return ((const Module *)modules->pdata[index])->path;
}

const char *tla_folder_spec_of(TlaFolder *folder, const char *config, char **why)
{
    const Module *namesake = namesake_of(folder, config);
    if (namesake)
        return namesake->path;
    g_autofree char *text = read_clean(folder, config), *stem = stem_of(config);
    g_autoptr(GArray) settings = tla_config_read(text);
    g_autoptr(GPtrArray) all = g_ptr_array_copy(modules_beside(folder, config), NULL, NULL);
    g_autoptr(GPtrArray) fitting = g_ptr_array_new();
    for (guint i = 0; settings->len > 0 && i < all->len; i++)
        if (fits(folder, all->pdata[i], settings))
            g_ptr_array_add(fitting, all->pdata[i]);
    keep_nearest_name(fitting, stem);
    keep_plainest(folder, fitting);
    if (fitting->len == 1)
        return path_at(fitting, 0);
    if (fitting->len > 1) {
        *why = g_strdup_printf("it fits both %s and %s; start its name with that of its module",
                               path_at(fitting, 0), path_at(fitting, 1));
        return NULL;
    }
    /* TLC will then say what is wrong with it. */
    TlaToken first = tla_token_before(text);
    bool is_foreign = settings->len == 0 && tla_token_next(&first);
    if (!is_foreign && (keep_nearest_name(all, stem) || (all->len == 1 && settings->len > 0)))
        return path_at(all, 0);
    if (settings->len > 0 || all->len > 0)
        *why = g_strdup("it fits no module beside it; start its name with that of its module");
    return NULL;
}

bool tla_folder_is_spec(TlaFolder *folder, const char *path)
{
    Module *module = g_hash_table_lookup(folder->modules, path);
    g_autoptr(GPtrArray) family = family_of(folder, module, false);
    const TlaOutline *own = &module->outline;
    if (!own->name || own->algorithm_end || own->has_variables)
        return true;
    for (guint i = 0; i < family->len; i++) {
        const TlaOutline *outline = &((const Module *)family->pdata[i])->outline;
        if (outline->constants->len > 0 || outline->has_variables || outline->algorithm_end)
            return false;
    }
    return own->has_assumptions;
}
