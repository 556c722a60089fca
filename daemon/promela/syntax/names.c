/* Scopes. As in SPIN, braces open one, and no name may hide another. */
#include "promela/syntax/parser.h"

static const char *kind_of(const PmlSymbol *symbol)
{
    return symbol->constant              ? "an mtype name"
           : symbol->record              ? "a typedef"
           : symbol->process             ? "a proctype"
           : symbol->definition          ? "an inline"
           : symbol->variable->parameter ? "a parameter"
           : symbol->variable->owner     ? "a local variable"
                                         : "a global variable";
}

void pml_declare(PmlParser *parser, const PmlToken *name, PmlSymbol symbol)
{
    PmlWord *word = pml_word(name->text);
    const PmlSymbol *old = word->symbol;
    if (old && !(old->variable && old->variable->unknown) &&
        !(old->may_be_hidden && parser->scope)) {
        PmlDiagnostic *diagnostic =
            pml_error(parser->source, name, "`%s` is %s already; %s", name->text, kind_of(old),
                      old->variable && symbol.variable
                          ? "choose another name, or leave out the type to assign to it"
                          : "choose another name");
        pml_note(parser->source, diagnostic, old->token, "it is declared here");
    }
    symbol.token = name;
    symbol.hidden = word->symbol;
    word->symbol = memcpy(pml_allocate(parser->source, sizeof symbol), &symbol, sizeof symbol);
    if (parser->scope)
        pml_push(parser->source, parser->scope->words, word);
}

void pml_enter_scope(PmlParser *parser)
{
    parser->scope = pml_new(parser->source, Scope, .outer = parser->scope);
}

void pml_leave_scope(PmlParser *parser)
{
    pml_each (word, parser->scope->words)
        word->symbol = word->symbol->hidden;
    parser->scope = parser->scope->outer;
}

PmlVariable *pml_stand_in(PmlParser *parser, const PmlToken *name)
{
    return pml_new(parser->source, PmlVariable, .name = name->text, .token = name,
                   .type = {PML_INT, "int", 32, NULL, NULL}, .unknown = true);
}

void pml_forgive(PmlParser *parser, const PmlToken *start)
{
    for (const PmlToken *token = start; token < parser->at; token++) {
        const PmlSymbol *symbol = pml_symbol(token);
        if (symbol && symbol->variable && symbol->token == token)
            symbol->variable->unknown = true;
        else if (!symbol && token->kind == PML_TOKEN_NAME && !pml_word(token->text)->reserved)
            pml_declare(parser, token, (PmlSymbol){.variable = pml_stand_in(parser, token)});
    }
}

PmlVariable *pml_unknown(PmlParser *parser, const PmlToken *name)
{
    const PmlToken *next = name + 1;
    /* What follows a mistyped keyword, type or call is not worth reading. */
    bool starts_more =
        !next->new_line && (pml_among(next->text, " ( { @ ") || next->kind == PML_TOKEN_NAME ||
                            next->kind == PML_TOKEN_STRAY);
    if (!parser->quiet && !parser->source->halted) {
        g_autofree char *advice = pml_advise_on_name(parser, name);
        pml_error(parser->source, name, "%s", advice);
    }
    PmlVariable *variable = pml_stand_in(parser, name);
    if (starts_more)
        parser->lost = parser->quiet = true;
    else
        pml_declare(parser, name, (PmlSymbol){.variable = variable});
    return variable;
}

static guint member_hash(const void *key)
{
    const PmlMember *member = key;
    return g_direct_hash(member->list) * 31 + g_direct_hash(member->name);
}

static gboolean member_equal(const void *left, const void *right)
{
    const PmlMember *a = left, *b = right;
    return a->list == b->list && a->name == b->name;
}

const PmlMember *pml_find_member(const PmlSource *source, const void *list, const char *name)
{
    return source->members
               ? g_hash_table_lookup(source->members, &(PmlMember){.list = list, .name = name})
               : NULL;
}

void pml_add_member(PmlSource *source, const void *list, const char *name, void *member)
{
    PmlMember *known = (PmlMember *)pml_find_member(source, list, name);
    if (!source->members)
        source->members = g_hash_table_new(member_hash, member_equal);
    if (known)
        known->has_twin = true;
    else
        g_hash_table_add(source->members, pml_new(source, PmlMember, list, name, member, false));
}

static void report_missing(PmlParser *parser, const PmlVariables *variables, const PmlToken *name,
                           const char *owner, const char *what)
{
    PmlSpelling spelling = {.name = name->text};
    pml_each (variable, *variables)
        pml_spelling_try(&spelling, variable->name);
    if (spelling.best)
        pml_error(parser->source, name, "%s has no %s `%s`; did you mean `%s`?", owner, what,
                  name->text, spelling.best);
    else
        pml_error(parser->source, name, "%s has no %s `%s`", owner, what, name->text);
}

PmlVariable *pml_find_field(PmlParser *parser, const PmlVariable *structure, const PmlToken *name)
{
    const PmlRecord *record = structure->unknown ? NULL : structure->type.record;
    const PmlMember *field =
        record ? pml_find_member(parser->source, &record->fields, name->text) : NULL;
    if (field)
        return field->first;
    if (record)
        report_missing(parser, &record->fields, name, record->token->text, "field");
    else if (!structure->unknown)
        pml_error(parser->source, name, "`%s` is of the type %s, which has no fields%s",
                  structure->name, structure->type.name,
                  structure->type.base == PML_CHAN ? "; write `len(c)` for a channel's length"
                                                   : "");
    return pml_stand_in(parser, name);
}

PmlVariable *pml_find_remote(PmlParser *parser, const PmlProcess *process, const PmlToken *name)
{
    const PmlMember *found = pml_find_member(parser->source, &process->variables, name->text);
    if (!found)
        report_missing(parser, &process->variables, name, process->name, "local variable");
    else if (found->has_twin)
        pml_error(parser->source, name,
                  "%s has several variables called `%s`; give the one that is meant its own name",
                  process->name, name->text);
    return found ? found->first : pml_stand_in(parser, name);
}

/* `run` may name a proctype that is declared further down. */
void pml_resolve_runs(PmlParser *parser)
{
    pml_each (run, parser->runs) {
        const PmlToken *name = run->first + 1;
        run->process = pml_symbol(name) ? pml_symbol(name)->process : NULL;
        if (run->process) {
            run->process->started = true;
            continue;
        }
        if (parser->source->halted)
            continue;
        PmlSpelling spelling = {.name = name->text};
        pml_each (process, parser->model->processes)
            pml_spelling_try(&spelling, process->name);
        if (pml_symbol(name))
            pml_error(parser->source, name, "`run` starts a proctype, and `%s` is %s", name->text,
                      kind_of(pml_symbol(name)));
        else if (spelling.best)
            pml_error(parser->source, name, "there is no proctype `%s`; did you mean `%s`?",
                      name->text, spelling.best);
        else
            pml_error(parser->source, name, "there is no proctype `%s`", name->text);
    }
}
