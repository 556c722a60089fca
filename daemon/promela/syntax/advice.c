/* What a beginner most likely meant, often by a habit from another language. */
#include "promela/syntax/parser.h"

#include "promela/text/operator.h"
#include "promela/text/place.h"

#define IF_FORM "`if :: condition -> ... :: else -> ... fi`"
#define DO_FORM "`do :: condition -> ... :: else -> break od`"

static const struct {
    const char *words, *advice;
} FOREIGN[] = {
    {" and AND ", "write `&&`"},
    {" or OR ", "write `||`"},
    {" not NOT ", "write `!`"},
    {" mod ", "write `%`"},
    {" then ", "write `->`, as in " IF_FORM},
    {" elif elseif elsif switch case default ", "each case is an option of " IF_FORM},
    {" endif ", "`if` ends with `fi`"},
    {" done enddo endwhile ", "`do` ends with `od`"},
    {" while until repeat loop ", "write a loop as " DO_FORM},
    {" continue ", "end the option, and the `do` starts again; or `goto` a label before it"},
    {" boolean ", "the type is called `bool`"},
    {" char ", "use `byte`"},
    {" long integer uint size_t ", "use `int`"},
    {" float double real ", "there are only whole numbers: `byte`, `short` and `int`"},
    {" string String ", "there are no strings; name the values with `mtype = { a, b }`"},
    {" const final ", "write a constant as `#define N 3`"},
    {" struct class ", "write `typedef Name { byte a; bool b }`"},
    {" enum ", "write `mtype = { a, b }`"},
    {" void function def procedure ", "write `inline name(a, b) { ... }`, or a `proctype`"},
    {" process thread ", "write `active proctype Name() { ... }`"},
    {" channel ", "write `chan name = [1] of { byte }`"},
    {" print println puts ", "write `printf(\"x is %d\\n\", x)`"},
    {" define include ", "start the line with #, as in `#define N 3`"},
    {" null NULL nil ", "write 0"},
    {" rand random ", "choose with `select(x : 1 .. 6)`, or with an `if`"},
    {" await wait ", "a condition waits by itself: write just `x > 0`"},
};

static const char *foreign_advice(const char *word)
{
    for (size_t i = 0; i < G_N_ELEMENTS(FOREIGN); i++)
        if (pml_among(word, FOREIGN[i].words))
            return FOREIGN[i].advice;
    return NULL;
}

static char *advise_on_stray(const PmlToken *token)
{
    guchar first = *token->text;
    if (first == '"')
        return g_strdup("this string is not closed; end it with \" on the same line");
    if (first == '\'')
        return g_strdup("' encloses one character, as in 'a'; the format of printf takes \"");
    gunichar code = g_utf8_get_char_validated(token->text, -1);
    if (!g_unichar_validate(code) || !g_unichar_isgraph(code))
        return g_strdup_printf("the byte 0x%02X is allowed only in comments and strings", first);
    if (g_unichar_isalpha(code))
        return g_strdup_printf("a name may hold only ASCII letters, digits and _, and so no %s",
                               token->text);
    return code < 0x80
               ? g_strdup_printf("%s is no part of Promela", token->text)
               : g_strdup_printf("%s (U+%04X) is no part of Promela; type the plain ASCII sign",
                                 token->text, code);
}

static bool joins(const PmlToken *token, const char *next)
{
    return pml_is(token + 1, next) && !token[1].spaced;
}

static char *advise_on_equals(const PmlToken *token)
{
    const PmlToken *before = token - 1;
    if (joins(token, ">") || joins(token, "<"))
        return g_strdup_printf("write `%s=` to compare%s", token[1].text,
                               joins(token, ">") ? ", or `->` after a guard" : "");
    if (token->spaced || !pml_binding(before->text) || pml_is_comparison(before->text))
        return g_strdup("`=` assigns, and only at the start of a statement; write `==` to compare");
    const char *name = before[-1].kind == PML_TOKEN_NAME ? before[-1].text : "x";
    bool single = token[1].kind <= PML_TOKEN_NUMBER && token[1].kind != PML_TOKEN_END &&
                  (token[2].new_line || !pml_binding(token[2].text));
    return g_strdup_printf("there is no `%s=`; write `%s = %s %s %s`", before->text, name, name,
                           before->text, single ? token[1].text : "(...)");
}

static const char *advise_on_sign(const PmlToken *token)
{
    const PmlToken *before = token - 1;
    if (pml_is(token, ":") && joins(token, "="))
        return "there is no `:=`; write `=` to assign";
    const PmlVariable *channel = pml_symbol(before) ? pml_symbol(before)->variable : NULL;
    if (pml_among(token->text, " ? ! ") && channel && channel->type.base == PML_CHAN)
        return "a send or a receive is a statement of its own; in a condition, look with `c?[...]` "
               "or `nfull(c)`";
    if (pml_is(token, "?"))
        return "there is no `c ? a : b`; write `(c -> a : b)`";
    if (pml_is(token, "!!"))
        return "`!!` is a sorted send; for two negations write `!(!x)`";
    if (pml_among(token->text, " ++ -- "))
        return "`++` and `--` make a statement of their own, and follow the variable: `x++`";
    if ((pml_is(token, "[") && joins(token, "]") && before->kind != PML_TOKEN_NAME) ||
        (pml_is(token, "<") && joins(token, ">")))
        return "`[]` and `<>` belong in a formula: `ltl name { [] (x > 0) }`";
    if (pml_is(token, ">") && pml_is(before, "<") && !token->spaced)
        return "write `!=` for unequal";
    if (pml_is(token, ".") && before->kind == PML_TOKEN_NUMBER)
        return "there are only whole numbers; a range is written `1 .. 5`";
    if (pml_is(token, "..."))
        return "a range is written with two dots: `1 .. 5`";
    if (pml_is(token, "[") && pml_is(before, "]"))
        return "an array has one index; for two, write `typedef Row { byte at[3] }; Row m[2]` and "
               "`m[i].at[j]`";
    if (pml_is(token, "#"))
        return "a directive starts its line; a comment starts with // or /*";
    if (pml_binding(token->text) && token->new_line && !pml_among(before->text, " ; { :: -> ( "))
        return "the line break has ended the statement; put this operator at the end of the line "
               "above, or the whole expression in parentheses";
    return NULL;
}

char *pml_advise(const PmlToken *token)
{
    bool in_definition = token->use_length && token->spelt - token->use >= token->use_length;
    if (in_definition && pml_is(token, "=") && token[-1].use != token->use)
        return g_strdup("a #define has no `=`; write it as `#define N 3`");
    if (in_definition && pml_is(token, ";"))
        return g_strdup("this `;` becomes a part of the macro's value; remove it");
    if (token->kind == PML_TOKEN_STRAY)
        return advise_on_stray(token);
    if (token->kind == PML_TOKEN_STRING)
        return g_strdup(
            "a string can only be the format of printf; name values with `mtype = { a, b }`");
    if (token->kind == PML_TOKEN_NAME && !pml_symbol(token) && foreign_advice(token->text))
        return g_strdup_printf("Promela has no `%s`; %s", token->text, foreign_advice(token->text));
    if (token->kind != PML_TOKEN_SIGN)
        return NULL;
    return pml_is(token, "=") ? advise_on_equals(token) : g_strdup(advise_on_sign(token));
}

static const char *near_name(const PmlParser *parser, const char *name)
{
    PmlSpelling spelling = {.name = name};
    GHashTableIter words;
    g_hash_table_iter_init(&words, parser->source->words);
    for (void *text; g_hash_table_iter_next(&words, &text, NULL);) {
        const PmlWord *word = pml_word(text);
        bool real = word->symbol && !(word->symbol->variable && word->symbol->variable->unknown);
        if (real || word->macro)
            pml_spelling_try(&spelling, text);
    }
    PmlSpelling keyword = {.name = name};
    for (const char *const *word = PML_RESERVED; *word; word++)
        pml_spelling_try(&keyword, *word);
    bool keyword_nearer = keyword.best && (!spelling.best || keyword.distance < spelling.distance);
    return keyword_nearer ? keyword.best : spelling.best;
}

static char *advise_on_local(const PmlParser *parser, const PmlToken *name)
{
    pml_each (process, parser->model->processes)
        pml_each (variable, process->variables) {
            if (variable->name != name->text)
                continue;
            g_autofree char *where = pml_where(parser->source, variable->token);
            if (process == parser->process)
                return g_strdup_printf("`%s` is declared at %s, and is not known outside those "
                                       "braces; declare it at the top of the process",
                                       name->text, where);
            if (parser->process && parser->process->kind != PML_NEVER)
                return g_strdup_printf("`%s` is local to %s (%s); to share it, declare it above "
                                       "the processes",
                                       name->text, process->name, where);
            return g_strdup_printf(
                "`%s` is local to %s; write `%s:%s`, or declare it above the processes", name->text,
                process->name, process->name, name->text);
        }
    return NULL;
}

static char *advise_on_order(const PmlParser *parser, const PmlToken *name)
{
    const PmlToken *from = name;
    while (from->call)
        from = from->call;
    const PmlTokens *all = &parser->model->text.model;
    for (const PmlToken *token = all->first; token < all->end && !parser->in_formula; token++) {
        if (token->text != name->text || token->site <= from->site ||
            !pml_among(token[-1].text,
                       " inline typedef proctype bit bool byte short int mtype chan pid unsigned "))
            continue;
        g_autofree char *where = pml_where(parser->source, token);
        return g_strdup_printf(
            "`%s` is used before it is declared; move the %s of %s above this line", name->text,
            pml_among(token[-1].text, " inline typedef proctype ") ? token[-1].text : "declaration",
            where);
    }
    return NULL;
}

char *pml_advise_on_type(const PmlParser *parser, const PmlToken *name)
{
    char *advice = advise_on_order(parser, name);
    advice = advice ? advice : pml_advise(name);
    const char *near = advice ? NULL : near_name(parser, name->text);
    if (near)
        return g_strdup_printf("`%s` is not a type; did you mean `%s`?", name->text, near);
    return advice ? advice
                  : g_strdup_printf("`%s` is not a type; put one before it: bit, bool, byte, "
                                    "short, int, mtype, chan "
                                    "or that of a typedef",
                                    name->text);
}

char *pml_advise_on_name(const PmlParser *parser, const PmlToken *name)
{
    const PmlToken *next = name + 1;
    if (next->kind == PML_TOKEN_STRAY && !next->spaced && !parser->in_formula)
        return advise_on_stray(next);
    char *advice = advise_on_local(parser, name);
    advice = advice ? advice : advise_on_order(parser, name);
    if (advice)
        return advice;
    if (pml_word(name->text)->macro)
        return g_strdup_printf(
            "the macro `%s` is not replaced here; its #define must stand above, and a "
            "macro with parameters needs its arguments",
            name->text);
    bool used_as_variable = pml_among(next->text, " = ++ -- == != ; ) -> && || ");
    if (foreign_advice(name->text) && !used_as_variable)
        return g_strdup_printf("Promela has no `%s`; %s", name->text, foreign_advice(name->text));
    const char *near = near_name(parser, name->text);
    bool capitals = !name->text[strspn(name->text, G_CSET_A_2_Z G_CSET_DIGITS "_")];
    if (near)
        return g_strdup_printf("`%s` is not declared; did you mean `%s`?%s", name->text, near,
                               capitals ? " A constant needs a #define, or -D NAME=VALUE" : "");
    if (pml_is(next, "("))
        return g_strdup_printf("`%s` is not declared; define it above as `inline %s(...) { ... }`",
                               name->text, name->text);
    if (next->kind == PML_TOKEN_NAME && !next->new_line && !pml_word(next->text)->reserved)
        return pml_advise_on_type(parser, name);
    if (pml_is(next, "@"))
        return g_strdup_printf("there is no proctype `%s`", name->text);
    if (capitals || (pml_is(name - 1, "[") && pml_is(next, "]") && !parser->process))
        return g_strdup_printf(
            "`%s` is not declared; for a constant, write `#define %s 3` above, or run with -D %s=3",
            name->text, name->text, name->text);
    if (pml_among(next->text, " ! ? "))
        return g_strdup_printf(
            "`%s` is not declared; declare it above, as in `chan %s = [1] of { byte }`", name->text,
            name->text);
    return g_strdup_printf("`%s` is not declared; declare it above, as in `byte %s`", name->text,
                           name->text);
}
