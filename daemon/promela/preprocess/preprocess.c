#include "promela/preprocess/preprocessor.h"

#include "promela/text/place.h"

#define TEMPORAL_WORDS                                                                             \
    " U V W X always eventually until stronguntil weakuntil release next implies equivalent "

PmlTokens pml_keep_tokens(PmlSource *source, GArray *tokens, guint32 end)
{
    PmlToken bound = {.text = pml_intern(source, "", 0)->text, .spelt = end, .site = end};
    guint count = tokens->len;
    g_array_prepend_val(tokens, bound);
    g_array_append_vals(tokens, (PmlToken[]){bound, bound, bound}, 3);
    const PmlToken *kept = (PmlToken *)g_array_free(tokens, false);
    g_ptr_array_add(source->blocks, (void *)kept);
    return (PmlTokens){kept + 1, kept + 1 + count};
}

static GArray *lex_all(PmlSource *source, PmlFile *file)
{
    PmlLexer lexer = {.source = source, .file = file, .at = file->text};
    GArray *tokens = tokens_new();
    for (PmlToken token;
         pml_charge(source, sizeof token) && (token = pml_lex(&lexer)).kind != PML_TOKEN_END;)
        g_array_append_val(tokens, token);
    return tokens;
}

static guint32 end_of(const PmlFile *file)
{
    size_t length = strlen(file->text);
    while (length && g_ascii_isspace(file->text[length - 1]))
        length--;
    return file->start + length;
}

PmlTokens pml_tokens_of(PmlSource *source, PmlFile *file)
{
    return pml_keep_tokens(source, lex_all(source, file), end_of(file));
}

static void define_from_request(Preprocessor *pre, const PmlDefinition *definition)
{
    g_autofree char *text = g_strjoin(" ", definition->name, definition->value, NULL);
    g_autoptr(GArray) line =
        lex_all(pre->source, pml_add_file(pre->source, "defines", text, false));
    PmlMacro *macro = line->len ? pml_macro_new(pre, line) : NULL;
    if (!macro)
        return;
    macro->fixed = true;
    pml_word(macro->name)->macro = macro;
    g_hash_table_add(pre->unused, (char *)macro->name);
}

/* `R` is an operator in `a R b`, and may be a constant of the model in `n <= R`. */
static bool is_operator(const PmlToken *token)
{
    const PmlToken *next = token + 1;
    bool operand_follows = next->kind == PML_TOKEN_NAME || next->kind == PML_TOKEN_NUMBER ||
                           next->kind == PML_TOKEN_STRAY || pml_among(next->text, " ( ! !! ~ ") ||
                           (pml_is(next, "[") && pml_is(next + 1, "]")) ||
                           (pml_is(next, "<") && pml_is(next + 1, ">"));
    return pml_word(token->text)->reserved ||
           (operand_follows &&
            (pml_among(token->text, TEMPORAL_WORDS) || !token->text[strspn(token->text, "GFRX")]));
}

static void read_formula(Preprocessor *pre, PmlText *text)
{
    PmlFile *file = pml_add_file(pre->source, "formula", pre->request->formula, false);
    PmlTokens typed = text->typed_formula = pml_tokens_of(pre->source, file);
    for (PmlToken *token = (PmlToken *)typed.first; token < typed.end; token++) {
        g_hash_table_remove(pre->unused, token->text);
        token->painted = pre->request->graded && is_operator(token);
    }
    GArray *tokens = tokens_new();
    pml_expand(pre, typed.first, typed.end - typed.first, tokens);
    text->formula = pml_keep_tokens(pre->source, tokens, end_of(file));
}

/* Makes one token of the C that follows `keyword`, where an inline's parameters mean nothing. */
static PmlToken read_c(Preprocessor *pre, const PmlToken *keyword, PmlToken opening)
{
    g_autoptr(GString) text = g_string_new(NULL);
    PmlToken pair[] = {*keyword, opening};
    for (int depth = 0; pml_count_text(pre->source, &pair[1]); pair[1] = pml_next_expanded(pre)) {
        if (pair[1].kind == PML_TOKEN_END) {
            pml_error(pre->source, keyword, "this %s lacks its closing }", keyword->text);
            break;
        }
        g_string_append(text, pair[1].new_line && text->len ? "\n" : "");
        pml_append_token(text, &pair[1]);
        depth += pml_is(&pair[1], "{") - pml_is(&pair[1], "}");
        if (depth <= 0 && pml_is(&pair[1], "}"))
            break;
        pair[0] = pair[1];
    }
    opening.kind = PML_TOKEN_C;
    opening.text = pml_keep(pre->source, text->str, text->len);
    opening.new_line = false;
    return opening;
}

static PmlTokens read_model(Preprocessor *pre, PmlFile *file)
{
    PmlSource *source = pre->source;
    GArray *tokens = tokens_new();
    pml_enter_file(pre, file);
    PmlToken last = {.text = ""};
    for (PmlToken token; (token = pml_next_expanded(pre)).kind != PML_TOKEN_END; last = token) {
        if (pml_among(token.text, " { [ ") && pml_among(last.text, " c_code c_decl c_expr "))
            token = read_c(pre, &last, token);
        /* What a macro gives stands on the line of its name, however far its arguments reach. */
        if (last.use_length && token.spaced && token.site != last.site)
            token.new_line |=
                pml_place(source, token.site).start != pml_place(source, last.site).start;
        if (pml_count_text(source, &token) && pml_charge(source, sizeof token))
            g_array_append_val(tokens, token);
    }
    return pml_keep_tokens(source, tokens, end_of(file));
}

static void check_use(const Preprocessor *pre)
{
    for (unsigned i = 0; i < pre->request->definition_count; i++) {
        const char *name = pre->request->definitions[i].name;
        if (g_hash_table_contains(pre->unused, name))
            pml_fault(pre->source, FAULT_INPUT, NULL,
                      "-D or the test defines %s, but the model never uses the name %s", name,
                      name);
    }
}

bool pml_preprocess(PmlSource *source, const PmlRequest *request, PmlText *text, GError **error)
{
    g_autoptr(GHashTable) files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) once = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) unused = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) lexers = g_array_new(false, false, sizeof(PmlLexer));
    Preprocessor pre = {source, request, files, once, lexers, .unused = unused};
    PmlFile *file = pml_open_file(&pre, request->path, error);
    if (!file)
        return false;
    pml_directives_start(&pre);
    pml_macros_start(&pre);
    for (unsigned i = 0; i < request->definition_count; i++)
        define_from_request(&pre, &request->definitions[i]);
    text->model = read_model(&pre, file);
    if (request->formula)
        read_formula(&pre, text);
    check_use(&pre);
    g_array_unref(pre.frames);
    g_array_unref(pre.conditions);
    return true;
}
