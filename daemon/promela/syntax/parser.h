/* What the parts of the parser share. It descends recursively and never returns NULL for a node.
 * After a syntax error it is lost: it sees no token until pml_recover has found the next statement.
 */
#pragma once

#include "promela/text/diagnostic.h"
#include "promela/tree.h"

/* SPIN overruns a table of its own some levels further on. */
#define PML_MAX_BRACES 120
#define PML_MAX_OPERATORS 10000 /* above one another, as in a long sum */

typedef struct {
    const PmlToken *token;
    PML_LIST(const char) parameters;
    const PmlToken *open, *close;
    bool expanding;
} PmlInline;

/* What a name means: exactly one of the first five. */
typedef struct PmlSymbol {
    PmlVariable *variable;
    PmlConstant *constant;
    PmlRecord *record;
    PmlProcess *process;
    PmlInline *definition;
    const PmlToken *token;
    bool may_be_hidden;       /* by a local */
    struct PmlSymbol *hidden; /* what it meant outside the scope */
} PmlSymbol;

typedef struct Scope {
    struct Scope *outer;
    PML_LIST(PmlWord) words;
} Scope;

/* A `{`, `if` or `do` that is not closed yet. */
typedef struct Opening {
    const PmlToken *token;
    const char *closer;
    const PmlToken *suspect; /* an inner one that, by the layout, took this one's closer */
    struct Opening *outer;
} Opening;

typedef struct {
    PmlStmt *stmt;
    const Scope *scope;
} Jump;

typedef struct {
    PmlModel *model;
    PmlSource *source;
    const PmlToken *at;
    bool gap; /* an implied separator stands before `at` */
    bool lost;
    bool quiet;       /* since an error, no statement has been whole; more errors would be echoes */
    bool in_sequence; /* where a line break can end a statement */
    bool in_formula;
    bool late; /* a declaration here is a statement */
    int parentheses, depth, braces, height;
    Opening *opening;
    Scope *scope;        /* NULL at the top level */
    PmlProcess *process; /* likewise */
    PmlExpr *result;     /* what `return` assigns to; or NULL */
    GHashTable *labels;  /* kept by labels.c */
    PML_LIST(Jump) jumps;
    PML_LIST(PmlExpr) runs;
    PML_LIST(PmlMtype) mtypes;
} PmlParser;

/* cursor.c */
bool pml_sees(const PmlParser *parser, const char *text);
bool pml_sees_among(const PmlParser *parser, const char *words);
bool pml_sees_kind(const PmlParser *parser, PmlTokenKind kind);
/* A name that is no keyword. */
bool pml_sees_name(const PmlParser *parser);
const PmlToken *pml_advance(PmlParser *parser);
bool pml_take(PmlParser *parser, const char *text);
bool pml_take_separators(PmlParser *parser);
/* `purpose` completes "expected `x` ...". */
bool pml_expect(PmlParser *parser, const char *text, const char *purpose);
/* The `)` or `]` for `open`. */
void pml_expect_closer(PmlParser *parser, const PmlToken *open);
/* `what` says what it would be the name of. Returns its token, or NULL. */
const PmlToken *pml_expect_name(PmlParser *parser, const char *what);
void pml_expected(PmlParser *parser, const char *what);
PmlDiagnostic *pml_fail(PmlParser *parser, const PmlToken *token, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void pml_recover(PmlParser *parser, const PmlToken *start);
/* Counts a level of nesting, which the caller takes off `depth` again. */
void pml_descend(PmlParser *parser);

/* openings.c */
bool pml_starts_unit(const PmlToken *token);
/* Takes the `{`, `if` or `do`. */
void pml_open(PmlParser *parser, Opening *opening);
void pml_close(PmlParser *parser);
/* Whether the sequence ends here. Reports and passes closers that close nothing. */
bool pml_sequence_ends(PmlParser *parser);
/* Passes a `{ }` unread. Returns its `}`, or NULL after an error. */
const PmlToken *pml_pass_braces(PmlParser *parser);

/* advice.c: each gives a message that the caller frees. */
/* For a token that cannot stand where it does; NULL if there is nothing to add. */
char *pml_advise(const PmlToken *token);
/* For a name that means nothing, where a type or anything else is wanted. */
char *pml_advise_on_type(const PmlParser *parser, const PmlToken *name);
char *pml_advise_on_name(const PmlParser *parser, const PmlToken *name);

/* names.c */
static inline PmlSymbol *pml_symbol(const PmlToken *token)
{
    return token->kind == PML_TOKEN_NAME ? pml_word(token->text)->symbol : NULL;
}
void pml_declare(PmlParser *parser, const PmlToken *name, PmlSymbol symbol);
void pml_enter_scope(PmlParser *parser);
void pml_leave_scope(PmlParser *parser);
/* Reports the name, and gives it a meaning that draws no further errors. */
PmlVariable *pml_unknown(PmlParser *parser, const PmlToken *name);
/* After a faulty declaration from `start` up to here, its names draw no further errors. */
void pml_forgive(PmlParser *parser, const PmlToken *start);
PmlVariable *pml_stand_in(PmlParser *parser, const PmlToken *name);
/* A field of a typedef, or a variable or label of a process, under its list and its name. */
typedef struct {
    const void *list;
    const char *name;
    void *first;
    bool has_twin;
} PmlMember;
void pml_add_member(PmlSource *source, const void *list, const char *name, void *member);
const PmlMember *pml_find_member(const PmlSource *source, const void *list, const char *name);
PmlVariable *pml_find_field(PmlParser *parser, const PmlVariable *structure, const PmlToken *name);
PmlVariable *pml_find_remote(PmlParser *parser, const PmlProcess *process, const PmlToken *name);
void pml_resolve_runs(PmlParser *parser);

/* labels.c */
PmlLabel *pml_add_label(PmlParser *parser, const PmlToken *name);
/* At the end of a process. */
void pml_resolve_jumps(PmlParser *parser);
void pml_check_remote_label(PmlParser *parser, const PmlProcess *process, const PmlToken *name);

/* expressions.c */
PmlExpr *pml_parse_expression(PmlParser *parser);
/* A variable, an element, a field or `_`. */
PmlExpr *pml_parse_reference(PmlParser *parser);
/* `a, b, c` */
void pml_parse_list(PmlParser *parser, PmlExprs *into);
/* What a receive or a poll has after its sign. */
void pml_parse_pattern(PmlParser *parser, PmlExprs *into);
/* `priority N`, or 0 if that does not follow. */
int pml_parse_priority(PmlParser *parser);

/* declarations.c */
bool pml_sees_declaration(const PmlParser *parser);
/* Appends to `variables`. An mtype declaration adds a unit instead. */
void pml_parse_declaration(PmlParser *parser, PmlVariables *variables);
/* `[N]`. `what` is what it counts. */
int pml_parse_size(PmlParser *parser, const char *what, int least, int most);
void pml_parse_record(PmlParser *parser);

/* statements.c */
/* `{ ... }`, with a scope of its own. Returns the `}`. */
const PmlToken *pml_parse_braces(PmlParser *parser, PmlSequence *into);
PmlStmt *pml_stmt_new(PmlParser *parser, PmlStmtKind kind, const PmlToken *first);
PmlSequence *pml_add_branch(PmlParser *parser, PmlStmt *stmt);

/* simple_statements.c: one that holds no other, or a call. */
PmlStmt *pml_parse_simple(PmlParser *parser);

/* inlines.c */
void pml_parse_inline(PmlParser *parser);
/* `result` is what the call is assigned to, or NULL. */
PmlStmt *pml_parse_call(PmlParser *parser, PmlExpr *result);

/* units.c */
void pml_parse_units(PmlParser *parser);
/* The body of a never claim. */
PmlProcess *pml_parse_claim(PmlParser *parser, const PmlToken *keyword, const char *name);
