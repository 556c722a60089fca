#include "grading/renaming.h"

#include "spind/text.h"

#include <string.h>

#define UNMAPPED G_MAXUINT
#define LONGEST_LIST 120

typedef struct {
    const LtlPool *source, *target;
    unsigned *mapping;
    bool *taken; /* for each predicate of the target */
    bool *used;  /* for each of the source: whether the formula has it */
} Search;

/* A name's index plus 1, or UNMAPPED where several free names fold to it. */
static GHashTable *index_free_names(const Search *search, bool of_target, bool folded)
{
    const LtlPool *pool = of_target ? search->target : search->source;
    GHashTable *index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned i = 0; i < ltl_atom_count(pool); i++) {
        if (of_target ? search->taken[i] : search->mapping[i] != UNMAPPED)
            continue;
        const char *name = ltl_atom_text(pool, i);
        char *key = folded ? g_utf8_casefold(name, -1) : g_strdup(name);
        unsigned value = g_hash_table_contains(index, key) ? UNMAPPED : i + 1;
        g_hash_table_insert(index, key, GUINT_TO_POINTER(value));
    }
    return index;
}

static void pair(Search *search, unsigned source, unsigned target)
{
    search->mapping[source] = target;
    search->taken[target] = true;
}

static void pair_namesakes(Search *search, bool folded)
{
    g_autoptr(GHashTable) sources = index_free_names(search, false, folded);
    g_autoptr(GHashTable) targets = index_free_names(search, true, folded);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, sources);
    for (void *name, *value; g_hash_table_iter_next(&iterator, &name, &value);) {
        unsigned source = GPOINTER_TO_UINT(value);
        unsigned target = GPOINTER_TO_UINT(g_hash_table_lookup(targets, name));
        if (source != UNMAPPED && target && target != UNMAPPED)
            pair(search, source - 1, target - 1);
    }
}

static GArray *left_over(const Search *search, bool of_target, bool only_used)
{
    GArray *atoms = g_array_new(false, false, sizeof(unsigned));
    for (unsigned i = 0; i < ltl_atom_count(of_target ? search->target : search->source); i++)
        if (of_target ? !search->taken[i]
                      : search->mapping[i] == UNMAPPED && (search->used[i] || !only_used))
            g_array_append_val(atoms, i);
    return atoms;
}

static char *list_names(const LtlPool *pool, const GArray *atoms)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < atoms->len; i++)
        g_string_append_printf(list, "%s%s", i ? ", " : "",
                               ltl_atom_text(pool, g_array_index(atoms, unsigned, i)));
    return text_excerpt(list->str, LONGEST_LIST);
}

static bool pair_rest(Search *search, char **doubt, GError **error)
{
    g_autoptr(GArray) free_targets = left_over(search, true, false);
    g_autoptr(GArray) used = left_over(search, false, true);
    g_autoptr(GArray) declared = left_over(search, false, false);
    const GArray *sources = used->len ? used : declared;
    if (sources->len == 1 && free_targets->len == 1) {
        pair(search, g_array_index(sources, unsigned, 0), g_array_index(free_targets, unsigned, 0));
        return true;
    }
    if (!used->len)
        return true;
    g_autofree char *theirs = list_names(search->source, used);
    g_autofree char *ours = list_names(search->target, free_targets);
    if (used->len > free_targets->len)
        return fault(error, FAULT_INPUT, "the formula uses %s, which the exercise does not have",
                     theirs);
    *doubt =
        g_strdup_printf("%s could stand for the exercise's %s in more than one way", theirs, ours);
    return true;
}

static void describe(const Search *search, cJSON *notes)
{
    for (unsigned i = 0; i < ltl_atom_count(search->source); i++) {
        const char *name = ltl_atom_text(search->source, i);
        const char *meant = search->mapping[i] == UNMAPPED
                                ? name
                                : ltl_atom_text(search->target, search->mapping[i]);
        if (strcmp(name, meant) != 0) {
            g_autofree char *note = g_strdup_printf("predicate %s is read as %s", name, meant);
            json_append_text(notes, note);
        }
    }
    g_autoptr(GArray) absent = left_over(search, true, false);
    if (absent->len) {
        g_autofree char *names = list_names(search->target, absent);
        g_autofree char *note = g_strdup_printf(
            "the file does not declare %s, so its tests are read with 0 there", names);
        json_append_text(notes, note);
    }
}

bool renaming_find(Renaming *renaming, const Ltl *formula, LtlPool *target, cJSON *notes,
                   GError **error)
{
    unsigned count = ltl_atom_count(formula->pool);
    *renaming = (Renaming){.mapping = g_new(unsigned, count), .target = target};
    g_autofree bool *taken = g_new0(bool, ltl_atom_count(target));
    g_autofree bool *used = g_new0(bool, count);
    g_autoptr(GPtrArray) parts = ltl_subformulas(formula);
    for (guint i = 0; i < parts->len; i++) {
        const Ltl *part = parts->pdata[i];
        if (part->op == LTL_ATOM)
            used[part->value] = true;
    }
    for (unsigned i = 0; i < count; i++)
        renaming->mapping[i] = UNMAPPED;

    Search search = {formula->pool, target, renaming->mapping, taken, used};
    pair_namesakes(&search, false);
    pair_namesakes(&search, true);
    if (!pair_rest(&search, &renaming->doubt, error))
        return false;
    if (!renaming->doubt) {
        describe(&search, notes);
        renaming->formula = ltl_rename(formula, target, renaming->mapping);
    }
    return true;
}

void renaming_clear(Renaming *renaming)
{
    g_free(renaming->doubt);
    g_free(renaming->mapping);
}

LtlLasso *renaming_apply(const Renaming *renaming, const LtlLasso *lasso)
{
    LtlLasso *renamed = ltl_lasso_new(ltl_atom_count(renaming->target), lasso->prefix,
                                      lasso->length - lasso->prefix);
    for (size_t moment = 0; moment < lasso->length; moment++)
        for (unsigned atom = 0; atom < lasso->atoms; atom++)
            if (renaming->mapping[atom] != UNMAPPED && ltl_lasso_get(lasso, moment, atom))
                ltl_lasso_set(renamed, moment, renaming->mapping[atom], true);
    return renamed;
}
