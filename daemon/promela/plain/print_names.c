/* All variables of a process are printed at its top, so names from different braces or calls of an
 * inline must be told apart, and so must the repetitions of a label. */
#include "promela/plain/printer.h"

#include "promela/analysis/effects.h"
#include "promela/analysis/values.h"

#define SUFFIX "Pml"
#define INERT_PREFIX "inert_"
#define LONGEST_NAME 60 /* SPIN and pan have small buffers for names */

/* Promela allows these names, and the C of pan does not. */
static const char C_WORDS[] = " auto case char const continue default double enum errno extern"
                              " float long rand register signed sizeof static struct switch union"
                              " void volatile while BASE EOF NULL State Trail Trans linux unix in ";

typedef struct {
    Printer *printer;
    GHashTable *globals; /* the printed names so far, each with the last number that it was given */
    GHashTable *read;    /* the variables that SPIN surely keeps in the state */
} Naming;

static char *free_name(const Naming *naming, GHashTable *scope, const char *base,
                       const char *suffix)
{
    char *name = g_strconcat(base, suffix, NULL);
    g_autofree char *first = g_strdup(name);
    guint number = MAX(GPOINTER_TO_UINT(g_hash_table_lookup(scope, name)), 1);
    GHashTable *words = naming->printer->plain->model->source->words;
    for (bool taken = g_hash_table_contains(scope, name) ||
                      g_hash_table_contains(naming->globals, name);
         taken;) {
        g_autofree char *numbered = g_strdup_printf("%s_%u", base, ++number);
        g_free(name);
        name = g_strconcat(numbered, suffix, NULL);
        taken = g_hash_table_contains(words, numbered) || g_hash_table_contains(scope, name) ||
                g_hash_table_contains(naming->globals, name);
    }
    g_hash_table_insert(scope, g_strdup(name), NULL);
    if (number > 1)
        g_hash_table_insert(scope, g_steal_pointer(&first), GUINT_TO_POINTER(number));
    return name;
}

/* `base` is what the printed name starts from. Embedded C knows things by the user's names. */
static const char *give_name(const Naming *naming, GHashTable *scope, const void *thing,
                             const char *name, const char *base, bool clashes, const char *suffix)
{
    Printer *printer = naming->printer;
    bool has_c = printer->plain->model->has_c;
    bool suffixed =
        !has_c && (printer->audience == PML_FOR_TOOLS || clashes || pml_among(base, C_WORDS));
    g_autofree char *cut = g_strndup(base, has_c ? strlen(base) : LONGEST_NAME);
    char *printed = free_name(naming, scope, cut, suffixed ? suffix : "");
    g_hash_table_insert(printer->printed, (void *)thing, printed);
    g_hash_table_insert(printer->listing->names, g_strdup(printed), (char *)name);
    return printed;
}

static void name_global(const Naming *naming, const char *name)
{
    give_name(naming, naming->globals, name, name, name, false, SUFFIX);
}

/* One of our own must not take a name that the user's text needs. */
static const char *name_variable(const Naming *naming, GHashTable *scope, PmlVariable *variable,
                                 bool clashes)
{
    g_autoptr(GString) base = g_string_new(variable->name);
    while (!variable->token &&
           g_hash_table_contains(naming->printer->plain->model->source->words, base->str))
        g_string_append_c(base, '_');
    bool marked =
        naming->printer->audience == PML_FOR_TOOLS && pml_carries_one_bit(variable->channel);
    return give_name(naming, scope, variable, variable->name, base->str, clashes,
                     marked ? PML_BIT_CHANNEL_SUFFIX : SUFFIX);
}

static GHashTable *scope_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static void name_record(const Naming *naming, const PmlRecord *record)
{
    g_autoptr(GHashTable) scope = scope_new(), none = scope_new();
    Naming of_fields = {naming->printer, none, NULL};
    pml_each (field, record->fields)
        name_variable(&of_fields, scope, field, false);
    name_global(naming, record->token->text);
}

static void name_label(const Naming *naming, GHashTable *scope, const PmlProcess *process,
                       PmlLabel *label)
{
    g_autofree char *base = g_strconcat(label->inert ? INERT_PREFIX : "", label->name, NULL);
    give_name(naming, scope, label, label->name, base, false, SUFFIX);
    if (!label->token)
        return;
    char *reference = g_strjoin("@", process->name, label->name, NULL);
    GPtrArray *labels = g_hash_table_lookup(naming->printer->places, reference);
    labels = labels ? g_ptr_array_ref(labels) : g_ptr_array_new();
    g_ptr_array_add(labels, label);
    g_hash_table_insert(naming->printer->places, reference, labels);
}

static void name_process(const Naming *naming, const PmlProcess *process)
{
    Printer *printer = naming->printer;
    g_autoptr(GHashTable) scope = scope_new();
    const char *owner =
        process->kind == PML_PROCTYPE ? pml_printed(printer, process->name) : ":init:";
    pml_each (variable, process->variables)
        g_hash_table_insert(
            printer->listing->variables,
            g_strjoin(":", owner, name_variable(naming, scope, variable, false), NULL), variable);
    pml_each (label, process->labels)
        name_label(naming, scope, process, label);
}

static bool note_read(const PmlExpr *reference, void *read)
{
    g_hash_table_add(read, pml_root(reference));
    return false;
}

static bool note_reads(const PmlStmt *stmt, void *read)
{
    for (unsigned i = stmt->kind == PML_ASSIGN; stmt->kind != PML_PRINT && i < stmt->operands.count;
         i++)
        pml_find_reference(pml_operand(stmt, i), note_read, read);
    return false;
}

void pml_choose_names(Printer *printer)
{
    g_autoptr(GHashTable) globals = scope_new(), read = g_hash_table_new(NULL, NULL);
    Naming naming = {printer, globals, read};
    pml_each (process, printer->plain->processes) {
        pml_find_stmt(&process->body, note_reads, read);
        if (process->kind == PML_PROCTYPE)
            name_global(&naming, process->name);
    }
    pml_each (unit, printer->plain->units) {
        /* A global that nothing reads becomes one of C's, where a name like `done` is taken. */
        if (unit->variable)
            g_hash_table_insert(
                printer->listing->variables,
                g_strdup(name_variable(&naming, globals, unit->variable,
                                       !g_hash_table_contains(read, unit->variable))),
                unit->variable);
        else if (unit->record)
            name_record(&naming, unit->record);
        else if (unit->process)
            name_process(&naming, unit->process);
        for (int i = 0; unit->mtype && i < unit->count; i++)
            name_global(&naming, unit->mtype->constants.at[unit->value - 1 - i]->token->text);
    }
}
