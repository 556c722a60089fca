#include "promela/syntax/parser.h"

#include "promela/analysis/values.h"

#define MOST_MTYPE_NAMES 255
#define MOST_MESSAGE_FIELDS 10000
#define MOST_ELEMENTS (16 << 20)

static const PmlType TYPES[] = {
    {PML_BIT, "bit", 1, NULL, NULL},
    {PML_BIT, "bool", 1, NULL, NULL},
    {PML_BYTE, "byte", 8, NULL, NULL},
    {PML_BYTE, "pid", 8, NULL, NULL},
    {PML_SHORT, "short", 16, NULL, NULL},
    {PML_INT, "int", 32, NULL, NULL},
    {PML_UNSIGNED, "unsigned", 16, NULL, NULL},
    {PML_MTYPE, "mtype", 8, NULL, NULL},
    {PML_CHAN, "chan", 8, NULL, NULL},
};

static const PmlType *basic_type(const PmlToken *token)
{
    for (size_t i = 0; i < G_N_ELEMENTS(TYPES); i++)
        if (pml_is(token, TYPES[i].name))
            return &TYPES[i];
    return NULL;
}

static bool sees_type(const PmlParser *parser)
{
    const PmlSymbol *symbol = pml_symbol(parser->at);
    return pml_sees_kind(parser, PML_TOKEN_NAME) &&
           (symbol ? symbol->record != NULL : basic_type(parser->at) != NULL);
}

bool pml_sees_declaration(const PmlParser *parser)
{
    return sees_type(parser) ||
           (pml_sees_among(parser, " hidden show local ") && !pml_symbol(parser->at));
}

static PmlMtype *mtype_called(PmlParser *parser, const char *name)
{
    pml_each (set, parser->mtypes)
        if (set->name == name)
            return set;
    meter_work(&parser->source->meter, parser->mtypes.count);
    PmlMtype *set = pml_new(parser->source, PmlMtype, .name = name);
    pml_push(parser->source, parser->mtypes, set);
    return set;
}

static PmlType parse_type(PmlParser *parser)
{
    if (!sees_type(parser)) {
        if (pml_sees_name(parser) && !pml_symbol(parser->at) && !parser->quiet) {
            g_autofree char *advice = pml_advise_on_type(parser, parser->at);
            pml_fail(parser, parser->at, "%s", advice);
        }
        pml_expected(parser, "a type such as `byte`");
        return TYPES[0];
    }
    const PmlToken *token = pml_advance(parser);
    if (pml_symbol(token))
        return (PmlType){PML_RECORD, token->text, .record = pml_symbol(token)->record};
    PmlType type = *basic_type(token);
    if (type.base == PML_MTYPE) {
        const PmlToken *name = pml_take(parser, ":") ? pml_expect_name(parser, "an mtype") : NULL;
        type.set = mtype_called(parser, name ? name->text : NULL);
    }
    return type;
}

/* SPIN numbers the names of each declaration from the last to the first. */
static void parse_mtype_names(PmlParser *parser, const PmlToken *keyword, PmlMtype *set)
{
    PML_LIST(PmlConstant) names = {0};
    if (parser->in_sequence)
        pml_error(parser->source, keyword, "mtype names are global; move this above the processes");
    pml_take(parser, "=");
    parser->parentheses++;
    pml_expect(parser, "{", "and the names, as in `mtype = { a, b }`");
    for (const PmlToken *name; (!names.count || !pml_sees(parser, "}")) &&
                               (name = pml_expect_name(parser, "an mtype value"));) {
        PmlConstant *constant = pml_new(parser->source, PmlConstant, .token = name, .set = set);
        pml_push(parser->source, names, constant);
        pml_declare(parser, name, (PmlSymbol){.constant = constant});
        while (pml_take(parser, ","))
            continue;
    }
    parser->parentheses--;
    pml_take(parser, "}");
    for (unsigned i = names.count; i-- > 0;) {
        pml_push(parser->source, set->constants, names.at[i]);
        names.at[i]->value = (int)set->constants.count;
    }
    if (set->constants.count > MOST_MTYPE_NAMES)
        pml_error(parser->source, keyword, "an mtype has at most %d names", MOST_MTYPE_NAMES);
    pml_push(parser->source, parser->model->units,
             pml_new(parser->source, PmlUnit, .mtype = set, .value = (int)set->constants.count,
                     .count = (int)names.count));
}

static bool is_unknown(const PmlExpr *expr, G_GNUC_UNUSED void *data)
{
    return pml_is_reference(expr) && expr->variable->unknown;
}

static bool is_beyond_arithmetic(const PmlExpr *expr, G_GNUC_UNUSED void *data)
{
    bool is_operator = expr->kind == PML_UNARY || expr->kind == PML_BINARY;
    return expr->kind != PML_CONSTANT && !(is_operator && pml_among(expr->op, " + - * / % "));
}

int pml_parse_size(PmlParser *parser, const char *what, int least, int most)
{
    const PmlToken *open = pml_advance(parser);
    const PmlExpr *expr = pml_parse_expression(parser);
    pml_expect_closer(parser, open);
    int size = least;
    /* SPIN also takes a variable's initial value. */
    const PmlExprs *initial = expr->kind == PML_VARIABLE ? &expr->variable->initial : NULL;
    const PmlExpr *value =
        initial && initial->count == 1 && !expr->variable->length ? initial->at[0] : expr;
    if (parser->lost || pml_find_expr(expr, is_unknown, NULL))
        return least;
    if (pml_find_expr(value, is_beyond_arithmetic, NULL))
        pml_error(parser->source, expr->first,
                  "%s is made of numbers, + - * / and %%; name a constant with `#define N 3`",
                  what);
    else if (!pml_constant(value, &size))
        pml_error(parser->source, expr->first, "%s divides by zero", what);
    else if (size < least || size > most)
        pml_error(parser->source, expr->first, "%s is from %d to %d, and this is %d", what, least,
                  most, size);
    return CLAMP(size, least, most);
}

static void add_scalars(PmlParser *parser, PmlChannel *channel, const PmlType *type)
{
    if (!type->record) {
        pml_push(parser->source, channel->scalars, type);
        return;
    }
    pml_each (field, type->record->fields)
        for (int i = 0; i < MAX(field->length, 1) && channel->scalars.count <= MOST_MESSAGE_FIELDS;
             i++)
            add_scalars(parser, channel, &field->type);
}

static PmlChannel *parse_channel(PmlParser *parser)
{
    PmlChannel *channel = pml_new(parser->source, PmlChannel, 0);
    const PmlToken *first = parser->at;
    channel->capacity = pml_parse_size(parser, "the capacity of a channel", 0, G_MAXINT16);
    pml_expect(parser, "of", "and the types of a message, as in `[1] of { byte }`");
    pml_expect(parser, "{", "around the types of a message, as in `[1] of { byte }`");
    do {
        const PmlToken *token = parser->at;
        PmlType *type = pml_allocate(parser->source, sizeof *type);
        *type = parse_type(parser);
        if (type->base == PML_UNSIGNED)
            pml_error(parser->source, token,
                      "a message cannot hold `unsigned`; use byte, short or int");
        pml_push(parser->source, channel->fields, type);
        add_scalars(parser, channel, type);
    } while (pml_take(parser, ","));
    if (pml_sees_name(parser) || pml_sees_among(parser, " ; [ "))
        pml_fail(parser, parser->at,
                 "a channel lists only types, between commas: `of { mtype, byte }`");
    parser->gap = false;
    pml_expect(parser, "}", "after the types of a message");
    if (channel->scalars.count > MOST_MESSAGE_FIELDS)
        pml_halt(parser->source, first, "a message has more than the limit of %d fields",
                 MOST_MESSAGE_FIELDS);
    pml_push(parser->source, parser->model->channels, channel);
    return channel;
}

static void parse_value_list(PmlParser *parser, PmlVariable *variable)
{
    const PmlToken *open = pml_advance(parser);
    parser->parentheses++;
    pml_parse_list(parser, &variable->initial);
    parser->parentheses--;
    pml_expect(parser, "}", "after the values");
    pml_each (value, variable->initial)
        if (value->kind != PML_CONSTANT && !pml_find_expr(value, is_unknown, NULL))
            pml_error(parser->source, value->first,
                      "a list of values holds only plain constants, without a sign; assign this "
                      "one in a process");
    int given = (int)variable->initial.count;
    if (!variable->length)
        pml_error(parser->source, open, "only an array takes a list of values");
    else if (variable->late)
        pml_error(
            parser->source, open,
            "SPIN takes a list of values only at the top of a process; move the declaration there");
    else if (given != variable->length && (given > 1 || variable->initial.at[0]->value))
        pml_warn(parser->source, open, "`%s` has %d elements and gets %d values; %s",
                 variable->name, variable->length, given,
                 given > variable->length ? "the rest are dropped"
                                          : "the last value fills the rest");
}

static void parse_initial(PmlParser *parser, PmlVariable *variable)
{
    const PmlToken *first = parser->at;
    if (variable->parameter)
        pml_error(parser->source, first, "a parameter gets its value from `run`; remove this one");
    if (variable->type.record && !pml_sees(parser, "{")) {
        pml_warn(parser->source, first,
                 "this value is ignored: a structure takes its initial values from its typedef");
        pml_parse_expression(parser);
    } else if (variable->type.record) {
        pml_fail(
            parser, first,
            "a structure takes its initial values from its typedef; assign the fields one by one");
    } else if (pml_sees(parser, "{")) {
        parse_value_list(parser, variable);
    } else if (pml_sees(parser, "[")) {
        variable->channel = parse_channel(parser);
        if (variable->type.base != PML_CHAN)
            pml_error(parser->source, first,
                      "`[N] of { ... }` makes a channel; declare it as `chan %s`", variable->name);
        else if (variable->late)
            pml_error(parser->source, variable->token,
                      "SPIN makes a channel only as its process starts; declare `%s` at the top of "
                      "the process",
                      variable->name);
    } else {
        PmlExpr *value = pml_parse_expression(parser);
        int start;
        /* pan would set globals in the order of their types, and not of their declarations. */
        if (!parser->process && value->kind != PML_CONSTANT && pml_initial_value(value, &start))
            *value = (PmlExpr){
                .kind = PML_CONSTANT, .value = start, .first = value->first, .last = value->last};
        pml_push(parser->source, variable->initial, value);
    }
}

static void parse_width(PmlParser *parser, PmlVariable *variable)
{
    bool given = pml_sees(parser, ":") && parser->at[1].kind == PML_TOKEN_NUMBER;
    if (given) {
        pml_advance(parser);
        guint64 bits = g_ascii_strtoull(pml_advance(parser)->text, NULL, 10);
        variable->type.bits = (int)MIN(bits, 32);
    }
    if (given != (variable->type.base == PML_UNSIGNED) || (given && variable->type.bits % 32 == 0))
        pml_error(parser->source, variable->token,
                  "only `unsigned` has a width, of 1 to 31 bits: `unsigned %s : 3`",
                  variable->name);
}

static PmlVariable *parse_variable(PmlParser *parser, PmlType type, bool is_parameter)
{
    if (pml_sees(parser, "[")) {
        pml_fail(parser, parser->at, "the size of an array follows its name: `%s a[3]`", type.name);
        return NULL;
    }
    const PmlToken *name = pml_expect_name(parser, "a variable");
    if (!name)
        return NULL;
    PmlVariable *variable =
        pml_new(parser->source, PmlVariable, .name = name->text, .token = name, .type = type,
                .owner = parser->process, .parameter = is_parameter, .late = parser->late);
    parse_width(parser, variable);
    if (pml_sees(parser, "[") && pml_is(parser->at + 1, "]"))
        pml_fail(parser, parser->at, "an array needs its size: `%s %s[3]`", type.name, name->text);
    if (pml_sees(parser, "["))
        variable->length = pml_parse_size(parser, "the size of an array", 1, MOST_ELEMENTS);
    if (pml_sees(parser, "of") ||
        (type.base == PML_CHAN && pml_sees(parser, "=") && pml_among(parser->at[1].text, " { of ")))
        pml_fail(parser, parser->at, "a channel is declared as `chan %s = [1] of { byte }`",
                 name->text);
    if (pml_sees(parser, "(") && !parser->in_sequence)
        pml_fail(parser, name,
                 "Promela has no functions; write `init { ... }`, `active proctype %s() { ... }` "
                 "or `inline %s() { ... }`",
                 name->text, name->text);
    if (pml_take(parser, "="))
        parse_initial(parser, variable);
    return variable;
}

/* `variables` of a typedef get no symbol. */
static void parse_variables(PmlParser *parser, PmlVariables *variables, bool are_fields)
{
    /* With `hidden` and `local` a model tells SPIN to overlook a variable, which can hide a
     * violation. */
    if (pml_sees_among(parser, " hidden show local "))
        pml_advance(parser);
    const PmlToken *first = parser->at;
    PmlType type = parse_type(parser);
    if (type.base == PML_MTYPE && pml_sees_among(parser, " = { ")) {
        parse_mtype_names(parser, first, (PmlMtype *)type.set);
        return;
    }
    bool are_parameters = parser->process && !parser->in_sequence;
    do {
        if (sees_type(parser) && pml_is(parser->at - 1, ",") &&
            parser->at[1].kind == PML_TOKEN_NAME) {
            pml_error(parser->source, parser->at - 1,
                      "write `;` before another type, as in `byte a, b; bool c`");
            type = parse_type(parser);
        }
        PmlVariable *variable = parse_variable(parser, type, are_parameters);
        if (!variable)
            return;
        pml_push(parser->source, *variables, variable);
        if (are_fields || parser->process)
            pml_add_member(parser->source, variables, variable->name, variable);
        const PmlSymbol *clash = pml_symbol(variable->token);
        if (!are_fields)
            pml_declare(parser, variable->token, (PmlSymbol){.variable = variable});
        else if (clash && !clash->variable)
            pml_error(parser->source, variable->token,
                      "`%s` names something else already; choose another name", variable->name);
    } while (pml_take(parser, ","));
    if (parser->gap && pml_is(parser->at, ",") && pml_is(parser->at - 1, "}"))
        pml_fail(parser, parser->at,
                 "SPIN ends a declaration at its `}`; write `;` here, and the type again");
}

void pml_parse_declaration(PmlParser *parser, PmlVariables *variables)
{
    parse_variables(parser, variables, false);
}

static void check_fields(PmlParser *parser, PmlRecord *record)
{
    pml_each (field, record->fields) {
        if (pml_find_member(parser->source, &record->fields, field->name)->first != field)
            pml_error(parser->source, field->token, "%s has a field `%s` already",
                      record->token->text, field->name);
        record->scalars = MIN(record->scalars + pml_variable_scalars(field), G_MAXINT32);
        record->depth = MAX(record->depth, field->type.record ? field->type.record->depth + 1 : 0);
    }
    if (record->depth > PML_MAX_BRACES)
        pml_halt(parser->source, record->token, "structures are nested deeper than the limit of %d",
                 PML_MAX_BRACES);
}

void pml_parse_record(PmlParser *parser)
{
    pml_advance(parser);
    if (pml_sees(parser, "struct"))
        pml_expected(parser, "a name");
    const PmlToken *name = pml_expect_name(parser, "a typedef");
    if (!name || !pml_sees(parser, "{")) {
        pml_expected(parser, "`{` and the fields");
        return;
    }
    PmlRecord *record = pml_new(parser->source, PmlRecord, .token = name);
    Opening opening;
    parser->in_sequence = true;
    pml_open(parser, &opening);
    do {
        const PmlToken *start = parser->at;
        parse_variables(parser, &record->fields, true);
        if (!pml_take_separators(parser) && !pml_sees(parser, "}"))
            pml_expected(parser, "`;`");
        if (parser->lost)
            pml_recover(parser, start);
        pml_take_separators(parser);
    } while (!pml_sequence_ends(parser));
    parser->in_sequence = false;
    pml_close(parser);
    check_fields(parser, record);
    pml_declare(parser, name, (PmlSymbol){.record = record});
    pml_push(parser->source, parser->model->units,
             pml_new(parser->source, PmlUnit, .record = record));
}
