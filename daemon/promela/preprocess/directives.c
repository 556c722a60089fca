#include "promela/preprocess/preprocessor.h"

#include "promela/text/place.h"
#include "spind/files.h"

#define MOST_INCLUDE_DEPTH 200

typedef struct {
    PmlToken directive;
    guint file_depth;
    bool reading; /* its current branch */
    bool settled; /* no later branch is read */
    bool had_else;
} Condition;

typedef struct {
    Preprocessor *pre;
    PmlToken sign, name;
    const char *rest; /* the text after the name */
    GArray *line;     /* of PmlToken: the same */
} Directive;

static PmlLexer *current_lexer(const Preprocessor *pre)
{
    return &g_array_index(pre->lexers, PmlLexer, pre->lexers->len - 1);
}

static Condition *open_condition(const Preprocessor *pre)
{
    GArray *conditions = pre->conditions;
    Condition *last =
        conditions->len ? &g_array_index(conditions, Condition, conditions->len - 1) : NULL;
    return last && last->file_depth == pre->lexers->len ? last : NULL;
}

static bool is_skipping(const Preprocessor *pre)
{
    return open_condition(pre) && !open_condition(pre)->reading;
}

void pml_directives_start(Preprocessor *pre)
{
    pre->conditions = g_array_new(false, false, sizeof(Condition));
}

PmlFile *pml_open_file(Preprocessor *pre, const char *path, GError **error)
{
    PmlFile *file = g_hash_table_lookup(pre->files, path);
    g_autofree char *text = file ? NULL : pre->request->read(path, pre->request->data, error);
    if (text) {
        file = pml_add_file(pre->source, path, text, true);
        g_hash_table_insert(pre->files, g_strdup(path), file);
    }
    return file;
}

void pml_enter_file(Preprocessor *pre, PmlFile *file)
{
    PmlLexer lexer = {.source = pre->source, .file = file, .at = file->text};
    g_array_append_val(pre->lexers, lexer);
}

static const PmlToken *macro_name(const Directive *directive)
{
    const PmlToken *name = directive->line->len ? tokens_at(directive->line, 0) : NULL;
    if (name && name->kind == PML_TOKEN_NAME)
        return name;
    pml_error(directive->pre->source, name ? name : &directive->name,
              "#%s needs the name of a macro", directive->name.text);
    return NULL;
}

static bool is_fixed(const PmlToken *name)
{
    return pml_word(name->text)->macro && pml_word(name->text)->macro->fixed;
}

static void define(const Directive *directive)
{
    PmlSource *source = directive->pre->source;
    const PmlToken *name = macro_name(directive);
    PmlMacro *macro =
        name && !is_fixed(name) ? pml_macro_new(directive->pre, directive->line) : NULL;
    if (!macro)
        return;
    pml_word(name->text)->macro = macro;
    g_autoptr(GString) text = g_string_new("#define");
    for (const PmlToken *token = name; token < name + directive->line->len; token++)
        g_string_append_printf(text, "%s%s", token->spaced ? " " : "", token->text);
    g_hash_table_insert(source->definitions, (char *)name->text,
                        pml_keep(source, text->str, text->len));
}

static void undefine(const Directive *directive)
{
    const PmlToken *name = macro_name(directive);
    if (name && !is_fixed(name))
        pml_word(name->text)->macro = NULL;
}

/* Only a name that stands in the line itself tells the client which file to send. */
static void include(const Directive *directive)
{
    Preprocessor *pre = directive->pre;
    const PmlToken *place = directive->line->len ? tokens_at(directive->line, 0) : &directive->name;
    const char *start = directive->rest + strspn(directive->rest, " \t");
    size_t length = *start == '"' || *start == '<' ? strcspn(start + 1, "\">\n") : 0;
    g_autofree char *name =
        length && strspn(start + 1 + length, "\">") ? g_strndup(start + 1, length) : NULL;
    g_autofree char *path = name ? path_resolve(current_lexer(pre)->file->path, name) : NULL;
    g_autoptr(GError) error = NULL;
    if (!name)
        fault(&error, FAULT_INPUT,
              "write the name of a submitted file in the line itself, in quotes");
    else if (!path)
        fault(&error, FAULT_INPUT, "\"%s\" leaves the submitted folder", name);
    else if (pre->lexers->len > MOST_INCLUDE_DEPTH)
        fault(&error, FAULT_SYNTAX, "%s includes itself without end; guard it with #ifndef", name);
    PmlFile *file = error ? NULL : pml_open_file(pre, path, &error);
    if (!file) {
        pml_fault(pre->source, error->code, place, "#include: %s", error->message);
        pre->source->halted = true;
    } else if (!g_hash_table_contains(pre->once, file)) {
        pml_enter_file(pre, file);
    }
}

static void renumber(const Directive *directive, const PmlToken *number)
{
    const PmlLexer *lexer = current_lexer(directive->pre);
    GArray *marks = lexer->file->renumber;
    PmlRenumbering mark = {.from = lexer->at - lexer->file->text};
    const PmlRenumbering *last =
        marks->len ? &g_array_index(marks, PmlRenumbering, marks->len - 1) : NULL;
    guint64 line;
    if ((last && last->from >= mark.from) ||
        !g_ascii_string_to_unsigned(number->text, 10, 1, G_MAXINT / 2, &line, NULL))
        return;
    unsigned here = pml_place(lexer->source, lexer->file->start + mark.from).line;
    mark.shift = (last ? last->shift : 0) + (int)line - (int)here - 1;
    g_array_append_val(marks, mark);
}

static void set_line(const Directive *directive)
{
    if (directive->line->len)
        renumber(directive, tokens_at(directive->line, 0));
}

static void complain(const Directive *directive)
{
    PmlSource *source = directive->pre->source;
    int length = (int)strcspn(directive->rest, "\n");
    if (pml_is(&directive->name, "error"))
        pml_error(source, &directive->name,
                  "#error%.*s (if a macro is missing, -D NAME=VALUE sets it)", length,
                  directive->rest);
    else
        pml_warn(source, &directive->name, "#warning%.*s", length, directive->rest);
}

static void obey_pragma(const Directive *directive)
{
    if (directive->line->len && pml_is(tokens_at(directive->line, 0), "once"))
        g_hash_table_add(directive->pre->once, current_lexer(directive->pre)->file);
}

static bool branch_holds(const Directive *directive)
{
    if (pml_among(directive->name.text, " if elif "))
        return pml_condition_holds(directive->pre, &directive->name, directive->line);
    const PmlToken *name = macro_name(directive);
    return name && pml_is_defined(name->text) == pml_is(&directive->name, "ifdef");
}

static void open_if(const Directive *directive)
{
    Preprocessor *pre = directive->pre;
    bool skipping = is_skipping(pre), holds = !skipping && branch_holds(directive);
    Condition condition = {.directive = directive->name,
                           .file_depth = pre->lexers->len,
                           .reading = holds,
                           .settled = holds || skipping};
    if (pml_charge(pre->source, sizeof condition))
        g_array_append_val(pre->conditions, condition);
}

static void continue_if(const Directive *directive)
{
    Preprocessor *pre = directive->pre;
    Condition *condition = open_condition(pre);
    const PmlToken *name = &directive->name;
    if (!condition) {
        pml_error(pre->source, name, "this #%s has no #if before it", name->text);
    } else if (pml_is(name, "endif")) {
        g_array_set_size(pre->conditions, pre->conditions->len - 1);
    } else if (condition->had_else) {
        pml_error(pre->source, name, "this #%s comes after the #else; is an #endif missing?",
                  name->text);
    } else {
        condition->had_else = pml_is(name, "else");
        condition->reading =
            !condition->settled && (condition->had_else || branch_holds(directive));
        condition->settled |= condition->reading;
    }
}

static const struct {
    const char *name;
    void (*obey)(const Directive *directive);
} DIRECTIVES[] = {
    {"define", define},      {"undef", undefine},    {"include", include},  {"if", open_if},
    {"ifdef", open_if},      {"ifndef", open_if},    {"elif", continue_if}, {"else", continue_if},
    {"endif", continue_if},  {"error", complain},    {"warning", complain}, {"line", set_line},
    {"pragma", obey_pragma}, {"ident", obey_pragma},
};

static void obey(const Directive *directive)
{
    PmlSpelling spelling = {.name = directive->name.text};
    bool skipping = is_skipping(directive->pre);
    for (size_t i = 0; i < G_N_ELEMENTS(DIRECTIVES); i++) {
        if (!pml_is(&directive->name, DIRECTIVES[i].name))
            continue;
        if (!skipping || DIRECTIVES[i].obey == open_if || DIRECTIVES[i].obey == continue_if)
            DIRECTIVES[i].obey(directive);
        return;
    }
    if (skipping || directive->name.kind == PML_TOKEN_END)
        return;
    if (directive->name.kind == PML_TOKEN_NUMBER) {
        renumber(directive, &directive->name);
        return;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(DIRECTIVES); i++)
        pml_spelling_try(&spelling, DIRECTIVES[i].name);
    if (spelling.best)
        pml_error(directive->pre->source, &directive->name, "there is no #%s; did you mean #%s?",
                  directive->name.text, spelling.best);
    else
        pml_error(directive->pre->source, &directive->sign,
                  "# starts a directive such as #define; a comment starts with // or /*");
}

static PmlToken lex(Preprocessor *pre)
{
    PmlToken token = pml_lex(current_lexer(pre));
    if (g_hash_table_size(pre->unused))
        g_hash_table_remove(pre->unused, token.text);
    pml_charge(pre->source, 0);
    return token;
}

static void read_directive(Preprocessor *pre, PmlToken sign)
{
    PmlLexer *lexer = current_lexer(pre);
    g_autoptr(GArray) line = tokens_new();
    lexer->in_directive = true;
    Directive directive = {.pre = pre, .sign = sign, .name = lex(pre), .line = line};
    directive.rest = lexer->at;
    /* To define a name is not yet to use it. */
    bool defines = pml_among(directive.name.text, " define undef ");
    for (PmlToken token;
         pml_charge(pre->source, sizeof token) &&
         (token = defines && !line->len ? pml_lex(lexer) : lex(pre)).kind != PML_TOKEN_END;)
        g_array_append_val(line, token);
    lexer->in_directive = false;
    obey(&directive);
    current_lexer(pre)->skipping = is_skipping(pre);
}

static void leave_file(Preprocessor *pre)
{
    for (const Condition *open; (open = open_condition(pre));) {
        pml_error(pre->source, &open->directive, "this #%s has no #endif", open->directive.text);
        g_array_set_size(pre->conditions, pre->conditions->len - 1);
    }
    g_array_set_size(pre->lexers, pre->lexers->len - 1);
}

PmlToken pml_next_in_file(Preprocessor *pre)
{
    while (pre->lexers->len && !pre->source->halted) {
        PmlToken token = lex(pre);
        if (token.kind == PML_TOKEN_END)
            leave_file(pre);
        else if (token.opens_line && pml_is(&token, "#"))
            read_directive(pre, token);
        else if (!current_lexer(pre)->skipping)
            return token;
    }
    return (PmlToken){.text = pml_intern(pre->source, "", 0)->text};
}
