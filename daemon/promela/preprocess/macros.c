/* Macro replacement by the rules of C. Tokens are read from a stack of frames, and from the files
 * once that is empty. A macro is busy while its frame is on the stack. */
#include "promela/preprocess/preprocessor.h"

#include "promela/text/place.h"

#define MOST_EXPANDED_TOKENS ((size_t)PML_MAX_TEXT_MB << 20)

typedef struct {
    GArray *tokens;
    guint next;
    PmlMacro *macro; /* or NULL */
    bool closed;     /* nothing below it may be read */
} Frame;

typedef struct {
    GArray *typed, *expanded; /* the second is made on first use */
} Argument;

static void frame_clear(void *data)
{
    Frame *frame = data;
    if (frame->macro)
        frame->macro->busy = false;
    g_array_unref(frame->tokens);
}

static void argument_clear(void *data)
{
    Argument *argument = data;
    g_array_unref(argument->typed);
    g_clear_pointer(&argument->expanded, g_array_unref);
}

void pml_macros_start(Preprocessor *pre)
{
    pre->frames = g_array_new(false, false, sizeof(Frame));
    g_array_set_clear_func(pre->frames, frame_clear);
}

/* Returns the index after the `)`, or 0 after an error. */
static guint read_parameters(Preprocessor *pre, PmlMacro *macro, const GArray *line)
{
    guint at = 2;
    for (bool more = at >= line->len || !pml_is(tokens_at(line, at), ")");
         more && at < line->len;) {
        const PmlToken *name = tokens_at(line, at);
        at += name->kind == PML_TOKEN_NAME;
        macro->variadic = at < line->len && pml_is(tokens_at(line, at), "...");
        if (name->kind != PML_TOKEN_NAME && !macro->variadic)
            break;
        const char *text = name->kind == PML_TOKEN_NAME ? name->text : "__VA_ARGS__";
        pml_push(pre->source, macro->parameters, pml_intern(pre->source, text, strlen(text))->text);
        at += macro->variadic;
        more = !macro->variadic && at < line->len && pml_is(tokens_at(line, at), ",");
        at += more;
    }
    if (at < line->len && pml_is(tokens_at(line, at), ")") && !pml_is(tokens_at(line, at - 1), ","))
        return at + 1;
    pml_error(pre->source, tokens_at(line, MIN(at, line->len - 1)),
              "a macro's parameters are names between commas; for a value in parentheses, put a "
              "space after %s",
              macro->name);
    return 0;
}

PmlMacro *pml_macro_new(Preprocessor *pre, const GArray *line)
{
    PmlSource *source = pre->source;
    PmlMacro *macro = pml_new(source, PmlMacro, .name = tokens_at(line, 0)->text);
    macro->takes_arguments =
        line->len > 1 && pml_is(tokens_at(line, 1), "(") && !tokens_at(line, 1)->spaced;
    guint start = macro->takes_arguments ? read_parameters(pre, macro, line) : 1;
    if (!start)
        return NULL;
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < macro->parameters.count; i++)
        g_hash_table_insert(numbers, (char *)macro->parameters.at[i], GUINT_TO_POINTER(i + 1));
    macro->length = line->len - start;
    PmlToken *body = pml_allocate(source, (macro->length + 1) * sizeof *body);
    int *slots = pml_allocate(source, (macro->length + 1) * sizeof *slots);
    for (unsigned i = 0; i < macro->length; i++) {
        body[i] = *tokens_at(line, start + i);
        slots[i] = GPOINTER_TO_INT(g_hash_table_lookup(numbers, body[i].text)) - 1;
    }
    body[macro->length].text = "";
    slots[macro->length] = -1;
    macro->body = body;
    macro->slots = slots;
    return macro;
}

static void push(Preprocessor *pre, Frame frame)
{
    pre->expanded += frame.tokens->len + 1;
    if (pre->expanded > MOST_EXPANDED_TOKENS)
        pml_halt(pre->source, NULL, "its macros expand to more than the limit of %d MB",
                 PML_MAX_TEXT_MB);
    meter_work(&pre->source->meter, frame.tokens->len);
    pml_charge(pre->source, 0);
    g_array_append_val(pre->frames, frame);
}

static PmlToken next_unexpanded(Preprocessor *pre)
{
    while (pre->frames->len && !pre->source->halted) {
        Frame *frame = &g_array_index(pre->frames, Frame, pre->frames->len - 1);
        if (frame->next < frame->tokens->len) {
            PmlToken token = *tokens_at(frame->tokens, frame->next++);
            const PmlMacro *macro = pml_word(token.text)->macro;
            token.painted |= macro && macro->busy;
            return token;
        }
        if (frame->closed)
            return (PmlToken){.text = pml_intern(pre->source, "", 0)->text};
        g_array_set_size(pre->frames, pre->frames->len - 1);
    }
    return pml_next_in_file(pre);
}

static bool opens_arguments(Preprocessor *pre)
{
    PmlToken next = next_unexpanded(pre);
    if (next.kind != PML_TOKEN_END && !pml_is(&next, "("))
        push(pre, (Frame){.tokens = g_array_append_val(tokens_new(), next)});
    return pml_is(&next, "(");
}

static bool count_arguments(Preprocessor *pre, const PmlMacro *macro, const PmlToken *name,
                            GArray *arguments)
{
    unsigned wanted = macro->parameters.count, given = arguments->len;
    if (!wanted && !g_array_index(arguments, Argument, 0).typed->len)
        given--;
    if (macro->variadic && given + 1 == wanted)
        g_array_append_val(arguments, (Argument){.typed = tokens_new()});
    else if (given != wanted)
        pml_error(pre->source, name, "the macro %s takes %u argument%s, and this gives it %u",
                  macro->name, wanted, wanted == 1 ? "" : "s", given);
    return arguments->len >= wanted;
}

/* Reads up to the `)`, and widens the use of `name` to there. */
static bool read_arguments(Preprocessor *pre, const PmlMacro *macro, PmlToken *name,
                           GArray *arguments)
{
    GArray *current = tokens_new();
    g_array_append_val(arguments, (Argument){.typed = current});
    for (int depth = 1;;) {
        PmlToken token = next_unexpanded(pre);
        if (token.kind == PML_TOKEN_END) {
            pml_error(pre->source, name, "the arguments of the macro %s lack their closing )",
                      macro->name);
            return false;
        }
        depth += pml_is(&token, "(") - pml_is(&token, ")");
        if (depth > PML_MAX_NESTING)
            pml_halt(pre->source, &token, "nested deeper than the limit of %d", PML_MAX_NESTING);
        if (depth == 0) {
            bool beside =
                pml_place(pre->source, token.site).file == pml_place(pre->source, name->use).file;
            if (!token.use_length && beside && token.site > name->use)
                name->use_length = token.site + 1 - name->use;
            return count_arguments(pre, macro, name, arguments);
        }
        bool takes_rest = macro->variadic && arguments->len == macro->parameters.count;
        if (depth == 1 && pml_is(&token, ",") && !takes_rest)
            g_array_append_val(arguments, (Argument){.typed = current = tokens_new()});
        else if (pml_charge(pre->source, sizeof token))
            g_array_append_val(current, token);
    }
}

static PmlToken as_string(Preprocessor *pre, PmlToken sign, const GArray *tokens)
{
    g_autoptr(GString) text = g_string_new("\"");
    for (guint i = 0; i < tokens->len; i++) {
        const PmlToken *token = tokens_at(tokens, i);
        g_string_append(text, i && token->spaced ? " " : "");
        for (const char *at = token->text; *at; at++) {
            g_string_append(text, *at == '"' || *at == '\\' ? "\\" : "");
            g_string_append_c(text, *at);
        }
    }
    g_string_append_c(text, '"');
    sign.text = pml_intern(pre->source, text->str, text->len)->text;
    sign.kind = PML_TOKEN_STRING;
    return sign;
}

/* Joins the token at `index` to the one before it, if together they are one token. */
static void paste(Preprocessor *pre, GArray *tokens, guint index)
{
    PmlToken *left = tokens_at(tokens, index - 1);
    g_autofree char *text = g_strconcat(left->text, left[1].text, NULL);
    PmlTokenKind kind;
    if (pml_scan(text, &kind) != strlen(text))
        return;
    left->text = pml_intern(pre->source, text, strlen(text))->text;
    left->kind = kind;
    left->painted = false;
    g_array_remove_index(tokens, index);
}

static const GArray *expanded_argument(Preprocessor *pre, Argument *argument)
{
    if (!argument->expanded) {
        argument->expanded = tokens_new();
        pml_expand(pre, tokens_at(argument->typed, 0), argument->typed->len, argument->expanded);
    }
    return argument->expanded;
}

static GArray *substitute(Preprocessor *pre, const PmlMacro *macro, Argument *arguments)
{
    GArray *tokens = tokens_new();
    guint operand = 0; /* where the left operand of a ## starts */
    for (unsigned i = 0; i < macro->length && !pre->source->halted; i++) {
        bool pasted = i && pml_is(&macro->body[i], "##") && i + 1 < macro->length;
        i += pasted;
        const PmlToken *token = &macro->body[i];
        guint start = tokens->len;
        if (pml_is(token, "#") && macro->slots[i + 1] >= 0) {
            PmlToken string = as_string(pre, *token, arguments[macro->slots[++i]].typed);
            g_array_append_val(tokens, string);
        } else if (macro->slots[i] >= 0) {
            Argument *argument = &arguments[macro->slots[i]];
            const GArray *value = pasted || pml_is(token + 1, "##")
                                      ? argument->typed
                                      : expanded_argument(pre, argument);
            pml_charge(pre->source, value->len * sizeof(PmlToken));
            g_array_append_vals(tokens, value->data, value->len);
            if (value->len)
                tokens_at(tokens, start)->spaced = token->spaced;
        } else {
            g_array_append_val(tokens, *token);
        }
        if (pasted && start > operand && start < tokens->len)
            paste(pre, tokens, start);
        operand = pasted ? operand : start;
    }
    return tokens;
}

static void replace(Preprocessor *pre, PmlMacro *macro, PmlToken name)
{
    g_autoptr(GArray) arguments = g_array_sized_new(false, false, sizeof(Argument), 1);
    g_array_set_clear_func(arguments, argument_clear);
    bool outermost = !name.use_length;
    if (outermost) {
        name.use = name.site;
        name.use_length = strlen(name.text);
    }
    if (macro->takes_arguments && !read_arguments(pre, macro, &name, arguments))
        return;
    GArray *tokens = substitute(pre, macro, (Argument *)arguments->data);
    for (PmlToken *token = tokens_at(tokens, 0); token < tokens_at(tokens, tokens->len); token++) {
        token->site = name.site;
        token->use = name.use;
        token->use_length = name.use_length;
        token->new_line = false;
        token->spaced &= token > tokens_at(tokens, 0);
    }
    macro->busy = true;
    push(pre, (Frame){.tokens = tokens, .macro = macro});
    pre->spaced |= name.spaced;
    pre->new_line |= name.new_line;
}

static void replace_built_in(Preprocessor *pre, PmlToken *token)
{
    bool line = pml_is(token, "__LINE__");
    if (!line && !pml_is(token, "__FILE__"))
        return;
    PmlPlace place = pml_place(pre->source, token->site);
    g_autofree char *path = g_strescape(place.file->path, NULL);
    g_autofree char *text =
        line ? g_strdup_printf("%u", place.line) : g_strdup_printf("\"%s\"", path);
    token->text = pml_intern(pre->source, text, strlen(text))->text;
    token->kind = line ? PML_TOKEN_NUMBER : PML_TOKEN_STRING;
}

PmlToken pml_next_expanded(Preprocessor *pre)
{
    for (;;) {
        PmlToken token = next_unexpanded(pre);
        PmlMacro *macro = token.painted ? NULL : pml_word(token.text)->macro;
        if (macro && (!macro->takes_arguments || opens_arguments(pre))) {
            replace(pre, macro, token);
            continue;
        }
        replace_built_in(pre, &token);
        token.spaced |= pre->spaced;
        token.new_line |= pre->new_line;
        pre->spaced = pre->new_line = false;
        return token;
    }
}

void pml_expand(Preprocessor *pre, const PmlToken *first, size_t count, GArray *into)
{
    if (++pre->depth > PML_MAX_NESTING)
        pml_halt(pre->source, NULL, "its macros are nested deeper than the limit of %d",
                 PML_MAX_NESTING);
    bool spaced = pre->spaced, new_line = pre->new_line;
    pre->spaced = pre->new_line = false;
    guint below = pre->frames->len;
    push(pre, (Frame){.tokens = g_array_append_vals(tokens_new(), first, count), .closed = true});
    for (PmlToken token; (token = pml_next_expanded(pre)).kind != PML_TOKEN_END;)
        if (pml_charge(pre->source, sizeof token))
            g_array_append_val(into, token);
    g_array_set_size(pre->frames, below);
    pre->spaced = spaced;
    pre->new_line = new_line;
    pre->depth--;
}
