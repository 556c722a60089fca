#include "promela/text/source.h"

#include "promela/text/diagnostic.h"

#define BLOCK_SIZE ((size_t)32 << 10)
#define BYTES_PER_STEP 16 /* filling this much memory is about one step of the meter */

const char *const PML_RESERVED[] = {
    "active",   "assert", "atomic", "bit",          "bool",     "break",    "byte",
    "c_code",   "c_decl", "c_expr", "c_state",      "c_track",  "chan",     "D_proctype",
    "d_step",   "do",     "else",   "empty",        "enabled",  "eval",     "false",
    "fi",       "for",    "full",   "get_priority", "goto",     "hidden",   "if",
    "init",     "inline", "int",    "len",          "local",    "ltl",      "mtype",
    "nempty",   "never",  "nfull",  "notrace",      "np_",      "od",       "of",
    "pc_value", "pid",    "printf", "printm",       "priority", "proctype", "provided",
    "return",   "run",    "select", "set_priority", "short",    "show",     "skip",
    "timeout",  "trace",  "true",   "typedef",      "unless",   "unsigned", "xr",
    "xs",       "_",      "_last",  "_nr_pr",       "_p",       "_pid",     "_priority",
    NULL};

bool pml_is_reserved(const char *name)
{
    return g_strv_contains(PML_RESERVED, name);
}

bool pml_among(const char *word, const char *words)
{
    size_t length = strlen(word);
    for (const char *at = words; length && (at = strstr(at + 1, word));)
        if (at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}

static void file_free(void *data)
{
    PmlFile *file = data;
    g_array_unref(file->lines);
    g_array_unref(file->renumber);
}

PmlSource *pml_source_new(void)
{
    PmlSource *source = g_new(PmlSource, 1);
    *source = (PmlSource){.files = g_ptr_array_new_with_free_func(file_free),
                          .words = g_hash_table_new(g_str_hash, g_str_equal),
                          .definitions = g_hash_table_new(g_str_hash, g_str_equal),
                          .meter = meter_start(NULL),
                          .blocks = g_ptr_array_new_with_free_func(g_free)};
    for (const char *const *name = PML_RESERVED; *name; name++)
        pml_intern(source, *name, strlen(*name))->reserved = true;
    return source;
}

void pml_source_free(PmlSource *source)
{
    g_ptr_array_unref(source->files);
    g_hash_table_unref(source->words);
    g_hash_table_unref(source->definitions);
    g_clear_pointer(&source->members, g_hash_table_unref);
    g_ptr_array_unref(source->blocks);
    g_free(source);
}

void pml_source_begin(PmlSource *source, const LtlBudget *budget, GPtrArray *report)
{
    size_t taken = source->meter.memory;
    source->meter = meter_start(budget);
    source->meter.memory = taken;
    source->report = report;
    source->errors = source->warnings = 0;
    source->halted = false;
}

bool pml_charge(PmlSource *source, size_t bytes)
{
    Meter *meter = &source->meter;
    if (!meter_memory(meter, bytes) || !meter_work(meter, 1 + bytes / BYTES_PER_STEP))
        pml_halt(source, NULL, "the model is too large to read within the %s limit",
                 meter->stopped == METER_OUT_OF_TIME ? "time" : "memory");
    return !source->halted;
}

bool pml_count_text(PmlSource *source, const PmlToken *token)
{
    source->text_size += strlen(token->text) + token->spaced;
    if (source->text_size > (size_t)PML_MAX_TEXT_MB << 20)
        pml_halt(source, NULL, "with its macros and inlines expanded it exceeds the limit of %d MB",
                 PML_MAX_TEXT_MB);
    return !source->halted;
}

void *pml_allocate(PmlSource *source, size_t size)
{
    size = (size + sizeof(void *) - 1) & ~(sizeof(void *) - 1);
    if (size > source->free_size) {
        size_t taken = size > BLOCK_SIZE / 4 ? size : BLOCK_SIZE;
        char *block = g_malloc0(taken);
        g_ptr_array_add(source->blocks, block);
        pml_charge(source, taken);
        if (taken == size)
            return block;
        source->free = block;
        source->free_size = taken;
    }
    source->free += size;
    source->free_size -= size;
    return source->free - size;
}

char *pml_keep(PmlSource *source, const char *text, size_t length)
{
    return memcpy(pml_allocate(source, length + 1), text, length);
}

void *pml_make_room(PmlSource *source, void *items, unsigned count)
{
    if (count & (count - 1))
        return items;
    void *larger = pml_allocate(source, MAX(2 * (size_t)count, 1) * sizeof(void *));
    return count ? memcpy(larger, items, count * sizeof(void *)) : larger;
}

PmlWord *pml_intern(PmlSource *source, const char *text, size_t length)
{
    char room[64];
    g_autofree char *long_key = length < sizeof room ? NULL : g_malloc(length + 1);
    char *key = memcpy(long_key ? long_key : room, text, length);
    key[length] = '\0';
    const char *known = g_hash_table_lookup(source->words, key);
    if (known)
        return pml_word(known);
    PmlWord *word = pml_allocate(source, sizeof(PmlWord) + length + 1);
    g_hash_table_add(source->words, memcpy(word->text, text, length));
    return word;
}

PmlFile *pml_add_file(PmlSource *source, const char *path, const char *text, bool has_lines)
{
    const PmlFile *last = source->files->len ? source->files->pdata[source->files->len - 1] : NULL;
    g_autofree char *valid_path = g_utf8_make_valid(path, -1);
    PmlFile *file =
        pml_new(source, PmlFile, .path = pml_keep(source, valid_path, strlen(valid_path)),
                .text = pml_keep(source, text, strlen(text)),
                .start = last ? last->start + strlen(last->text) + 1 : 0, .has_lines = has_lines,
                .lines = g_array_new(false, false, sizeof(guint32)),
                .renumber = g_array_new(false, false, sizeof(PmlRenumbering)));
    for (const char *at = text, *end; at; end = strchr(at, '\n'), at = end ? end + 1 : NULL) {
        guint32 start = at - text;
        g_array_append_val(file->lines, start);
    }
    pml_charge(source, file->lines->len * sizeof(guint32));
    g_ptr_array_add(source->files, file);
    return file;
}
