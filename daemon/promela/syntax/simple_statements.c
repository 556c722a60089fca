#include "promela/syntax/parser.h"

static void add_expression(PmlParser *parser, PmlStmt *stmt)
{
    pml_push(parser->source, stmt->operands, pml_parse_expression(parser));
}

static void parse_goto(PmlParser *parser, PmlStmt *stmt)
{
    if (pml_expect_name(parser, "a label"))
        pml_push(parser->source, parser->jumps, pml_new(parser->source, Jump, stmt, parser->scope));
}

static void parse_assert(PmlParser *parser, PmlStmt *stmt)
{
    add_expression(parser, stmt);
}

static void parse_printf(PmlParser *parser, PmlStmt *stmt)
{
    const PmlToken *open = parser->at;
    pml_expect(parser, "(", "and the format, as in `printf(\"x is %d\\n\", x)`");
    if (pml_sees_kind(parser, PML_TOKEN_STRING))
        stmt->op = pml_advance(parser)->text;
    else
        pml_expected(parser, "a format in quotes, as in `printf(\"%d\\n\", x)`,");
    if (pml_take(parser, ","))
        pml_parse_list(parser, &stmt->operands);
    else if (pml_sees(parser, "+") || pml_sees_name(parser))
        pml_fail(parser, parser->at,
                 "the values follow the format after commas: `printf(\"x is %%d\\n\", x)`");
    pml_expect_closer(parser, open);
}

/* `(a, b)` with so many expressions. */
static void parse_arguments(PmlParser *parser, PmlStmt *stmt, unsigned count)
{
    const PmlToken *open = parser->at;
    pml_expect(parser, "(", "and the arguments");
    pml_parse_list(parser, &stmt->operands);
    pml_expect_closer(parser, open);
    if (stmt->operands.count != count)
        pml_fail(parser, stmt->first, "%s takes %u argument%s", stmt->first->text, count,
                 count == 1 ? "" : "s");
}

static void parse_printm(PmlParser *parser, PmlStmt *stmt)
{
    stmt->op = "\"%e\"";
    parse_arguments(parser, stmt, 1);
}

static void parse_set_priority(PmlParser *parser, PmlStmt *stmt)
{
    parse_arguments(parser, stmt, 2);
}

/* As in SPIN it assigns, and does not leave the inline. */
static void parse_return(PmlParser *parser, PmlStmt *stmt)
{
    if (!parser->result) {
        pml_fail(parser, stmt->first,
                 "`return` belongs in an inline that is called as `x = f()`; to end a process, "
                 "`goto` a label at its end");
        return;
    }
    stmt->op = "=";
    pml_push(parser->source, stmt->operands, parser->result);
    add_expression(parser, stmt);
}

static void parse_c_code(PmlParser *parser, PmlStmt *stmt)
{
    if (pml_sees_kind(parser, PML_TOKEN_C))
        stmt->op = pml_advance(parser)->text;
    else
        pml_expected(parser, "`{`");
}

static const struct {
    const char *keyword;
    PmlStmtKind kind;
    void (*parse_rest)(PmlParser *parser, PmlStmt *stmt);
} KEYWORDS[] = {
    {"else", PML_ELSE, NULL},
    {"break", PML_BREAK, NULL},
    {"goto", PML_GOTO, parse_goto},
    {"assert", PML_ASSERT, parse_assert},
    {"printf", PML_PRINT, parse_printf},
    {"printm", PML_PRINT, parse_printm},
    {"set_priority", PML_SET_PRIORITY, parse_set_priority},
    {"return", PML_ASSIGN, parse_return},
    {"c_code", PML_C_CODE, parse_c_code},
    {"c_decl", PML_C_CODE, parse_c_code},
};

static bool sees_call(const PmlParser *parser)
{
    return pml_sees_name(parser) && pml_symbol(parser->at) && pml_symbol(parser->at)->definition;
}

static void parse_send(PmlParser *parser, PmlStmt *stmt)
{
    stmt->kind = PML_SEND;
    pml_parse_list(parser, &stmt->operands);
    if (pml_sees(parser, "(") && stmt->operands.count == 2) {
        const PmlToken *open = pml_advance(parser);
        pml_parse_list(parser, &stmt->operands);
        pml_expect_closer(parser, open);
    }
}

static void parse_receive(PmlParser *parser, PmlStmt *stmt)
{
    stmt->kind = PML_RECEIVE;
    bool copies = pml_take(parser, "<");
    pml_parse_pattern(parser, &stmt->operands);
    if (copies) {
        stmt->op = stmt->op[1] ? "?\?<" : "?<";
        pml_expect(parser, ">", "after the fields");
        parser->gap |= parser->at->new_line && !parser->parentheses;
    }
}

/* A condition, or what starts with a variable. */
static PmlStmt *parse_by_sign(PmlParser *parser)
{
    PmlStmt *stmt = pml_stmt_new(parser, PML_CONDITION, parser->at);
    add_expression(parser, stmt);
    PmlExpr *target = pml_operand(stmt, 0);
    if (!pml_sees_among(parser, " = ++ -- ! !! ? ?? "))
        return stmt;
    if (!pml_is_reference(target) && target->kind != PML_BUILT_IN) {
        if (target->kind == PML_CONSTANT && pml_sees_among(parser, " = ++ -- "))
            pml_fail(parser, target->first,
                     "this is a constant, and only a variable can be changed");
        else if (target->kind == PML_REMOTE)
            pml_fail(parser, target->first,
                     "a process cannot change another's local variable; make it global");
        return stmt;
    }
    if (pml_sees(parser, "=") && !parser->at[1].spaced && pml_among(parser->at[1].text, " < > "))
        return stmt;
    stmt->op = pml_advance(parser)->text;
    if (*stmt->op == '!') {
        parse_send(parser, stmt);
    } else if (*stmt->op == '?') {
        parse_receive(parser, stmt);
    } else if (*stmt->op == '=' && sees_call(parser)) {
        return pml_parse_call(parser, target);
    } else {
        stmt->kind = PML_ASSIGN;
        if (*stmt->op == '=')
            add_expression(parser, stmt);
    }
    return stmt;
}

PmlStmt *pml_parse_simple(PmlParser *parser)
{
    if (sees_call(parser))
        return pml_parse_call(parser, NULL);
    PmlStmt *stmt = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(KEYWORDS) && !stmt; i++) {
        if (!pml_sees(parser, KEYWORDS[i].keyword))
            continue;
        stmt = pml_stmt_new(parser, KEYWORDS[i].kind, pml_advance(parser));
        if (KEYWORDS[i].parse_rest)
            KEYWORDS[i].parse_rest(parser, stmt);
    }
    stmt = stmt ? stmt : parse_by_sign(parser);
    stmt->last = MAX(parser->at - 1, stmt->first);
    return stmt;
}
