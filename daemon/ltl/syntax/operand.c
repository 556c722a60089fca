#include "ltl/pool.h"
#include "ltl/syntax/parser.h"
#include "ltl/syntax/promela.h"
#include "ltl/syntax/words.h"

#define LISTED_PREDICATES 8

static char *list_predicates(const LtlPool *pool)
{
    unsigned count = ltl_atom_count(pool);
    GString *list = g_string_new(count ? "the predicates are " : "there are no predicates");
    for (unsigned i = 0; i < MIN(count, LISTED_PREDICATES); i++)
        g_string_append_printf(list, "%s`%s`", i ? ", " : "", ltl_atom_text(pool, i));
    if (count > LISTED_PREDICATES)
        g_string_append_printf(list, " and %u more", count - LISTED_PREDICATES);
    return g_string_free(list, false);
}

/* Accents may be composed or not, and an equation editor has letters of its own. */
static const Ltl *find_normalized(LtlPool *pool, const char *name)
{
    g_autofree char *wanted = g_utf8_normalize(name, -1, G_NORMALIZE_NFKC);
    const Ltl *found = NULL;
    for (unsigned i = 0; i < ltl_atom_count(pool); i++) {
        g_autofree char *declared = g_utf8_normalize(ltl_atom_text(pool, i), -1, G_NORMALIZE_NFKC);
        if (g_strcmp0(declared, wanted) != 0)
            continue;
        if (found)
            return NULL;
        found = ltl_atom(pool, i);
    }
    return found;
}

static const Ltl *read_predicate(Parser *parser)
{
    const Token *name = parser->token++;
    const Ltl *atom = pool_find_atom(parser->pool, name->text);
    if (!atom)
        atom = find_normalized(parser->pool, name->text);
    if (atom)
        return atom;
    g_autofree char *cure = words_cure(parser->pool, name->text);
    if (!cure)
        cure = list_predicates(parser->pool);
    g_autofree char *shown =
        g_utf8_substring(name->text, 0, MIN(g_utf8_strlen(name->text, -1), 80));
    lexer_fault(parser->error, parser->source, name->offset, "`%s` is not a declared predicate; %s",
                shown, cure);
    return NULL;
}

static bool append_name(Parser *parser, GString *text)
{
    const Token *name = parser->token;
    if (name->kind != TOKEN_NAME)
        return parser_expected(parser, "a name");
    for (const char *at = name->text; *at; at++) {
        if (!g_ascii_isalnum(*at) && *at != '_') {
            g_autofree char *cure = words_cure(parser->pool, name->text);
            return lexer_fault(parser->error, parser->source, name->offset,
                               "a Promela name has only Latin letters, digits and `_`%s%s",
                               cure ? "; " : "", cure ? cure : "");
        }
    }
    g_string_append(text, parser->token++->text);
    return true;
}

static bool append_value(Parser *parser, GString *text, const Ltl *value, const Token *place)
{
    if (value->temporal)
        return lexer_fault(parser->error, parser->source, place->offset,
                           "a temporal operator cannot stand inside a Promela expression");
    if (promela_has_probe(value))
        return lexer_fault(parser->error, parser->source, place->offset,
                           "SPIN allows no empty() or full() here; use len()");
    promela_append_value(text, value, NULL);
    return true;
}

/* Reads `e, e, ...` and the closing bracket, after the opening one. */
static bool append_list(Parser *parser, GString *text)
{
    const Token *opening = parser->token - 1;
    bool arrow_open = parser->arrow_open;
    parser->arrow_open = false;
    g_string_append(text, opening->text);
    for (;;) {
        const Token *start = parser->token;
        const Ltl *item = parser_expression(parser);
        if (!item || !append_value(parser, text, item, start))
            return false;
        if (!parser_accept(parser, ','))
            break;
        g_string_append_c(text, ',');
    }
    parser->arrow_open = arrow_open;
    g_string_append(text, parser->token->text);
    return parser_close(parser, opening);
}

/* `q?[m,1]` or `q??[m,1]`, after the first `?`. */
static bool append_poll(Parser *parser, GString *text)
{
    g_string_append(text, parser_accept(parser, '?') ? "??" : "?");
    if (!parser_accept(parser, '['))
        return parser_expected(parser, "`[`, as in `q?[m]`, since a formula cannot receive");
    return append_list(parser, text);
}

/* `p:x` is a process's variable, but in `(c -> p : x)` the colon parts two branches. */
static bool accept_remote_colon(Parser *parser)
{
    const Token *colon = parser->token;
    if (*colon->text != ':' || colon[1].kind != TOKEN_NAME)
        return false;
    if (parser->arrow_open && (colon->spaced || colon[1].spaced))
        return false;
    return parser_accept(parser, ':');
}

static bool append_reference(Parser *parser, GString *text)
{
    for (;;) {
        if (!append_name(parser, text))
            return false;
        if (parser_accept(parser, '('))
            return append_list(parser, text);
        if (parser_accept(parser, '[') && !append_list(parser, text))
            return false;
        if (parser_accept(parser, '?'))
            return append_poll(parser, text);
        if (!parser_accept(parser, '.') && !parser_accept(parser, '@') &&
            !accept_remote_colon(parser))
            return true;
        g_string_append(text, parser->token[-1].text);
    }
}

const Ltl *operand_read(Parser *parser)
{
    if (!parser->pool->promela)
        return read_predicate(parser);
    /* Other unknown names are left to SPIN, which has names of its own. */
    const Token *name = parser->token;
    g_autofree char *cure = words_cure_spaces(parser->pool, name->text);
    if (cure) {
        lexer_fault(parser->error, parser->source, name->offset, "`%s` is not declared; %s",
                    name->text, cure);
        return NULL;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    return append_reference(parser, text) ? pool_add_atom(parser->pool, text->str, false) : NULL;
}

const Ltl *operand_read_conditional(Parser *parser, const Ltl *implication)
{
    const Token *colon = parser->token - 1;
    parser->arrow_open = false;
    const Ltl *parts[] = {implication->left, implication->right, parser_expression(parser)};
    static const char *const AFTER[] = {" -> ", " : ", ")"};
    if (!parts[2])
        return NULL;
    g_autoptr(GString) text = g_string_new("(");
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        if (!append_value(parser, text, parts[i], colon))
            return NULL;
        g_string_append(text, AFTER[i]);
    }
    return pool_add_atom(parser->pool, text->str, false);
}
