#include "checkers/promela/reading/sources.h"

#include "checkers/promela/reading/token.h"
#include "spind/fault.h"
#include "spind/formats.h"
#include "spind/text.h"

#include <string.h>

#define DEFINITION "^([ \\t]*#[ \\t]*(?:define|undef)[ \\t]+)(\\w+)"
#define QUESTION "(^[ \\t]*#[ \\t]*ifn?def[ \\t]+|\\bdefined\\b[ \\t(]*)(\\w+)"

typedef struct {
    const cJSON *defines;
    GPtrArray *sources;
    GHashTable *numbers; /* path -> index + 1 */
    const char *path;    /* of the file being rewritten */
} Gathering;

static void source_free(void *data)
{
    Source *source = data;
    g_free(source->path);
    g_free(source->text);
    g_clear_error(&source->problem);
    g_free(source);
}

static Source *add_source(Gathering *gathering, const char *path)
{
    Source *source = g_new0(Source, 1);
    source->path = g_strdup(path);
    g_ptr_array_add(gathering->sources, source);
    g_hash_table_insert(gathering->numbers, source->path,
                        GUINT_TO_POINTER(gathering->sources->len));
    return source;
}

static guint number_of(Gathering *gathering, const char *name)
{
    g_autofree char *path = path_resolve(gathering->path, name);
    guint number = path ? GPOINTER_TO_UINT(g_hash_table_lookup(gathering->numbers, path)) : 0;
    if (!number) {
        Source *source = add_source(gathering, path ? path : "");
        number = gathering->sources->len;
        if (!path)
            fault(&source->problem, FAULT_INPUT, "\"%s\" leaves the submitted folder", name);
    }
    return number - 1;
}

static char *rewrite_includes(Gathering *gathering, const char *at)
{
    GString *text = g_string_new(NULL);
    const char *copied = at;
    char *name;
    for (const char *start; (start = format_next_include(&at, &name)); copied = at) {
        g_string_append_len(text, copied, start - copied);
        g_string_append_printf(text, "#include \"" SOURCE_PREFIX "%u\"",
                               number_of(gathering, name));
        g_free(name);
    }
    return g_string_free(g_string_append(text, copied), false);
}

static gboolean rewrite_definition(const GMatchInfo *match, GString *text, void *data)
{
    const Gathering *gathering = data;
    g_autofree char *directive = g_match_info_fetch(match, 1), *name = g_match_info_fetch(match, 2);
    g_string_append_printf(text, "%s%s%s", directive,
                           json_get(gathering->defines, name) ? "replaced_by_the_test_" : "", name);
    return false;
}

static gboolean rewrite_question(const GMatchInfo *match, GString *text, void *data)
{
    const Gathering *gathering = data;
    g_autofree char *question = g_match_info_fetch(match, 1), *name = g_match_info_fetch(match, 2);
    bool off = json_is(gathering->defines, name, SOURCE_SWITCHED_OFF);
    g_string_append_printf(text, "%s%s%s", question, off ? "switched_off_by_the_test_" : "", name);
    return false;
}

static char *rewrite(Gathering *gathering, char *taken, const char *pattern,
                     GRegexEvalCallback callback)
{
    g_autofree char *text = taken;
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    return g_regex_replace_eval(regex, text, -1, 0, 0, callback, gathering, NULL);
}

/* Comments and strings may be in any 8-bit encoding, so only a NUL byte is refused. */
static void read_source(const Job *job, Gathering *gathering, Source *source)
{
    GBytes *content = job_file(job, source->path, &source->problem);
    if (!content)
        return;
    size_t size;
    const char *bytes = g_bytes_get_data(content, &size);
    if (size && memchr(bytes, '\0', size)) {
        text_check_utf8(content, source->path, &source->problem);
        return;
    }
    gathering->path = source->path;
    g_autofree char *plain = format_promela_plain(size ? bytes : "");
    source->text = rewrite_includes(gathering, plain);
    if (json_first(gathering->defines)) {
        source->text = rewrite(gathering, source->text, DEFINITION, rewrite_definition);
        source->text = rewrite(gathering, source->text, QUESTION, rewrite_question);
    }
}

GPtrArray *sources_gather(const Job *job, const char *model, const cJSON *defines, GError **error)
{
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func(source_free);
    g_autoptr(GHashTable) numbers = g_hash_table_new(g_str_hash, g_str_equal);
    Gathering gathering = {.defines = defines, .sources = sources, .numbers = numbers};
    Source *first = add_source(&gathering, model);
    for (guint i = 0; i < sources->len; i++) {
        Source *source = sources->pdata[i];
        if (!source->problem)
            read_source(job, &gathering, source);
    }
    if (!first->problem)
        return g_steal_pointer(&sources);
    g_propagate_error(error, g_steal_pointer(&first->problem));
    return NULL;
}

bool source_mentions(const char *text, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = text; at && *at;) {
        const char *start = at;
        if (token_scan(&at) == TOKEN_NAME && (size_t)(at - start) == length &&
            memcmp(start, name, length) == 0)
            return true;
    }
    return false;
}
