/* Labels are known in their whole process, but each call of an inline has its own. So a `goto`
 * means the label of that name in the nearest braces around it that hold one. */
#include "promela/syntax/parser.h"

/* A label as a scope sees it. The first two fields are the key. */
typedef struct {
    const Scope *scope;
    const char *name;
    PmlLabel *label;
    unsigned distance; /* in braces, down to the label */
    bool ambiguous;
} Sight;

static guint sight_hash(const void *key)
{
    const Sight *sight = key;
    return g_direct_hash(sight->scope) * 31 + g_direct_hash(sight->name);
}

static gboolean sight_equal(const void *left, const void *right)
{
    const Sight *a = left, *b = right;
    return a->scope == b->scope && a->name == b->name;
}

static Sight *find(const PmlParser *parser, const Scope *scope, const char *name)
{
    return parser->labels
               ? g_hash_table_lookup(parser->labels, &(Sight){.scope = scope, .name = name})
               : NULL;
}

PmlLabel *pml_add_label(PmlParser *parser, const PmlToken *name)
{
    PmlLabel *label = pml_new(parser->source, PmlLabel, .name = name->text, .token = name);
    pml_push(parser->source, parser->process->labels, label);
    pml_add_member(parser->source, &parser->process->labels, label->name, label);
    pml_word(name->text)->declared |= !parser->in_formula;
    if (!parser->labels)
        parser->labels = g_hash_table_new(sight_hash, sight_equal);
    unsigned distance = 0;
    for (const Scope *scope = parser->scope; scope; scope = scope->outer, distance++) {
        Sight *seen = find(parser, scope, name->text);
        if (seen && !seen->distance && seen->label->token->call == name->call)
            pml_note(parser->source,
                     pml_error(parser->source, name,
                               "there is a label `%s` already; choose another name", name->text),
                     seen->label->token, "it is here");
        if (!seen || distance < seen->distance)
            g_hash_table_add(parser->labels, pml_new(parser->source, Sight, scope, name->text,
                                                     label, distance, false));
        else if (distance == seen->distance)
            seen->ambiguous = true;
    }
    return label;
}

static void report_missing(PmlParser *parser, const PmlProcess *process, const PmlToken *name)
{
    PmlSpelling spelling = {.name = name->text};
    pml_each (label, process->labels)
        if (!parser->source->halted)
            pml_spelling_try(&spelling, label->name);
    if (spelling.best)
        pml_error(parser->source, name, "%s has no label `%s`; did you mean `%s`?", process->name,
                  name->text, spelling.best);
    else
        pml_error(parser->source, name,
                  "%s has no label `%s`; put `%s:` before one of its statements", process->name,
                  name->text, name->text);
}

void pml_resolve_jumps(PmlParser *parser)
{
    pml_each (jump, parser->jumps) {
        const PmlToken *name = jump->stmt->last;
        const Sight *sight = NULL;
        for (const Scope *scope = jump->scope; scope && !sight; scope = scope->outer)
            sight = find(parser, scope, name->text);
        if (!sight && !parser->source->halted)
            report_missing(parser, parser->process, name);
        if (!sight)
            continue;
        if (sight->ambiguous)
            pml_error(parser->source, name,
                      "several labels are called `%s`, as in an inline that is called twice; give "
                      "the one that is meant its own name",
                      name->text);
        jump->stmt->target = sight->label;
        sight->label->jumped_to = true;
    }
    parser->jumps.count = 0;
    g_clear_pointer(&parser->labels, g_hash_table_unref);
}

void pml_check_remote_label(PmlParser *parser, const PmlProcess *process, const PmlToken *name)
{
    if (pml_find_member(parser->source, &process->labels, name->text))
        return;
    if (process == parser->process)
        pml_error(parser->source, name, "SPIN needs the label `%s` above this reference to it",
                  name->text);
    else
        report_missing(parser, process, name);
}
