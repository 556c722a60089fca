#include "checkers/promela/reading/model.h"

#include <string.h>

#define FORMULA_MARK "\n# 1 \"" PREPROCESS_FORMULA_FILE "\" 1"

typedef struct {
    Model *model;
    GString *space; /* since the last token */
    unsigned file, line;
} Scanner;

char *model_place(const Model *model, const Token *token)
{
    return g_strdup_printf("%s:%u", (char *)model->files->pdata[token->file], token->line);
}

bool model_refuse(const Model *model, const Token *token, Fault code, GError **error,
                  const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *cause = g_strdup_vprintf(format, args);
    va_end(args);
    g_autofree char *place = model_place(model, token);
    return fault(error, code, "%s: %s", place, cause);
}

/* A name of the model's own choosing (#line) is not followed, since spin copies it into C. */
static void read_mark(Scanner *scanner, const char *mark)
{
    char *rest;
    scanner->line = MIN(g_ascii_strtoull(mark + 1, &rest, 10), G_MAXINT);
    if (g_str_has_prefix(rest, " \"" SOURCE_PREFIX)) {
        guint64 file = g_ascii_strtoull(rest + strlen(" \"" SOURCE_PREFIX), NULL, 10);
        scanner->file = file < scanner->model->files->len ? file : scanner->file;
    }
    if (!g_str_has_prefix(rest, " \"<"))
        g_string_append_printf(scanner->space, "# %u \"" SOURCE_PREFIX "%u\"\n", scanner->line,
                               scanner->file);
}

/* Returns the start of the next line, or the line's end if that is still to be counted. */
static const char *read_directive(Scanner *scanner, const char *at)
{
    const char *end = at + strcspn(at, "\n");
    if (at[1] == ' ' && g_ascii_isdigit(at[2])) {
        read_mark(scanner, at);
        return end + (*end == '\n');
    }
    if (g_str_has_prefix(at, "#define ")) {
        const char *name = at + strlen("#define ");
        GStringChunk *strings = scanner->model->strings;
        g_hash_table_insert(scanner->model->macros,
                            g_string_chunk_insert_len(strings, name, strcspn(name, "( \n")),
                            g_string_chunk_insert_len(strings, at, end - at));
    }
    return end;
}

static void add_space(Scanner *scanner, const char *start, const char *end)
{
    for (const char *at = start; at < end; at++) {
        scanner->line += *at == '\n';
        g_string_append_c(scanner->space, *at == '\n' || *at == '\t' ? *at : ' ');
    }
}

static void add_token(Scanner *scanner, TokenKind kind, const char *start, const char *end,
                      GArray *tokens)
{
    GStringChunk *strings = scanner->model->strings;
    if (kind == TOKEN_NAME && g_str_has_prefix(start, PREPROCESS_SHIELD))
        start += strlen(PREPROCESS_SHIELD);
    Token token = {kind, g_string_chunk_insert_len(strings, start, end - start),
                   g_string_chunk_insert_const(strings, scanner->space->str), scanner->file,
                   scanner->line};
    g_array_append_val(tokens, token);
    g_string_truncate(scanner->space, 0);
}

void model_scan(Model *model, const char *text, GArray *tokens)
{
    g_autoptr(GString) space = g_string_new(NULL);
    Scanner scanner = {.model = model, .space = space, .line = 1};
    TokenKind kind = TOKEN_SPACE;
    for (const char *at = text; kind != TOKEN_END;) {
        const char *start = at;
        if (*at == '#' && (at == text || at[-1] == '\n'))
            at = read_directive(&scanner, at);
        else if ((kind = token_scan(&at)) == TOKEN_SPACE)
            add_space(&scanner, start, at);
        else
            add_token(&scanner, kind, start, at, tokens);
    }
}

static void mark_embedded_c(Model *model)
{
    for (Token *token = model_tokens(model); token->kind != TOKEN_END; token++) {
        if (!token_among(token, " c_code c_decl c_expr c_state c_track "))
            continue;
        model->has_c = true;
        const Token *last = token;
        while (last[1].kind == TOKEN_STRING)
            last++;
        if (token_is(last + 1, "["))
            last = token_closer(last + 1);
        if (last->kind != TOKEN_END && token_is(last + 1, "{"))
            last = token_closer(last + 1);
        while (token < last && token[1].kind != TOKEN_END)
            (++token)->kind = TOKEN_C;
    }
}

/* Fills the block that starts at block->first; false if none does. */
static bool read_block(Model *model, Block *block, unsigned *ltl_count, unsigned *never_count)
{
    const Token *first = block->first;
    if (!token_among(first, " ltl never trace notrace "))
        return false;
    bool named = first[1].kind == TOKEN_NAME;
    block->open = first + 1 + named;
    if (!token_is(block->open, "{"))
        return false;
    block->close = token_closer(block->open);
    block->kind = token_is(first, "ltl")     ? BLOCK_LTL
                  : token_is(first, "never") ? BLOCK_NEVER
                                             : BLOCK_TRACE;
    g_autofree char *numbered = block->kind == BLOCK_LTL
                                    ? g_strdup_printf("ltl_%u", *ltl_count)
                                    : g_strdup_printf("never_%u", *never_count);
    block->name = named                        ? first[1].text
                  : block->kind == BLOCK_TRACE ? first->text
                                               : g_string_chunk_insert(model->strings, numbered);
    *ltl_count += block->kind == BLOCK_LTL && !named;
    *never_count += block->kind == BLOCK_NEVER;
    return true;
}

static bool find_blocks(Model *model, GError **error)
{
    unsigned ltl_count = 0, never_count = 0;
    for (const Token *token = model_tokens(model); token->kind != TOKEN_END; token++) {
        Block block = {.first = token};
        if (read_block(model, &block, &ltl_count, &never_count)) {
            if (block.close->kind == TOKEN_END)
                return model_refuse(model, token, FAULT_SYNTAX, error,
                                    "this %s block lacks its closing }", token->text);
            g_array_append_val(model->blocks, block);
            token = block.close;
        } else if (token_among(token, " ltl never ")) {
            return model_refuse(model, token, FAULT_SYNTAX, error, "expected %s NAME { ... }",
                                token->text);
        } else if (token->kind == TOKEN_NAME) {
            g_hash_table_add(model->names, (char *)token->text);
            model->has_typedef |= token_is(token, "typedef");
            if (token_among(token, " proctype D_proctype "))
                g_hash_table_add(model->proctypes, (char *)token[1].text);
        }
    }
    return true;
}

void model_find_labels(const Model *model, const Token *first, const Token *end, GPtrArray *labels)
{
    int depth = 0;
    bool in_widths = false; /* `unsigned a : 3, b : 2` */
    for (const Token *token = first; token < end; token++) {
        depth += token_is(token, "(") - token_is(token, ")");
        if (depth > 0 || token->kind != TOKEN_NAME || !token_is(token + 1, ":"))
            continue;
        in_widths = token > first &&
                    (token_is(token - 1, "unsigned") || (in_widths && token_is(token - 1, ",")));
        if (!in_widths && !word_is_reserved(token->text) &&
            !g_hash_table_contains(model->proctypes, token->text))
            g_ptr_array_add(labels, (void *)token);
    }
}

static void find_own_labels(Model *model)
{
    const Token *from = model_tokens(model);
    model_each_block (block, model) {
        if (block->kind == BLOCK_TRACE)
            continue;
        model_find_labels(model, from, block->first, model->labels);
        from = block->close;
    }
    model_find_labels(model, from, model_tokens(model) + model->tokens->len - 1, model->labels);
}

const Token *labels_find(const GPtrArray *labels, const char *prefix)
{
    for (guint i = 0; i < labels->len; i++)
        if (g_str_has_prefix(((const Token *)labels->pdata[i])->text, prefix))
            return labels->pdata[i];
    return NULL;
}

static Model *model_new(const GPtrArray *sources)
{
    Model *model = g_new(Model, 1);
    *model = (Model){
        .strings = g_string_chunk_new(4096),
        .files = g_ptr_array_new_with_free_func(g_free),
        .tokens = g_array_new(false, false, sizeof(Token)),
        .blocks = g_array_sized_new(false, false, sizeof(Block), 1),
        .macros = g_hash_table_new(g_str_hash, g_str_equal),
        .proctypes = g_hash_table_new(g_str_hash, g_str_equal),
        .names = g_hash_table_new(g_str_hash, g_str_equal),
        .labels = g_ptr_array_new(),
    };
    for (guint i = 0; i < sources->len; i++)
        g_ptr_array_add(model->files, g_utf8_make_valid(((Source *)sources->pdata[i])->path, -1));
    return model;
}

/* The model can spell a directive, with a comment inside it, that sources_gather does not see. */
static bool check_replaced(const ModelRequest *request, const char *text, GError **error)
{
    const char *own = strstr(text, "\n# 1 \"" SOURCE_PREFIX "0\" 1");
    json_each (define, request->defines) {
        g_autofree char *pattern = g_strdup_printf("^#(define|undef) %s\\b", define->string);
        if (own && g_regex_match_simple(pattern, own, G_REGEX_MULTILINE | G_REGEX_RAW, 0))
            return fault(error, FAULT_INPUT,
                         "%s: the test cannot replace %s; write `#define %s` plainly, on one line",
                         request->path, define->string, define->string);
    }
    return true;
}

Model *model_read(const GPtrArray *sources, const ModelRequest *request, const char *text,
                  GError **error)
{
    if (!check_replaced(request, text, error))
        return NULL;

    g_autoptr(Model) model = model_new(sources);
    const char *formula = request->formula ? g_strrstr(text, FORMULA_MARK) : NULL;
    g_autofree char *own = formula ? g_strndup(text, formula - text) : g_strdup(text);
    model_scan(model, own, model->tokens);
    if (request->formula) {
        model->formula = g_array_new(false, false, sizeof(Token));
        model_scan(model, formula ? formula : "", model->formula);
    }
    json_each (define, request->defines)
        g_hash_table_remove(model->macros, define->string);
    if (model->tokens->len == 1) {
        fault(error, FAULT_INPUT, "%s: the model is empty", request->path);
        return NULL;
    }
    mark_embedded_c(model);
    if (!find_blocks(model, error))
        return NULL;
    find_own_labels(model);
    return g_steal_pointer(&model);
}

Model *model_load(Job *job, const ModelRequest *request, GError **error)
{
    g_autoptr(GPtrArray) sources = sources_gather(job, request->path, request->defines, error);
    g_autoptr(GBytes) output = sources ? preprocess(job, request, sources, error) : NULL;
    return output ? model_read(sources, request, g_bytes_get_data(output, NULL), error) : NULL;
}

void model_free(Model *model)
{
    g_string_chunk_free(model->strings);
    g_ptr_array_unref(model->files);
    g_array_unref(model->tokens);
    g_clear_pointer(&model->formula, g_array_unref);
    g_array_unref(model->blocks);
    g_hash_table_unref(model->macros);
    g_hash_table_unref(model->proctypes);
    g_hash_table_unref(model->names);
    g_ptr_array_unref(model->labels);
    g_free(model);
}
