/* A Promela model as a typed tree. Every name is resolved to what it means, inlines are expanded
 * where they are called, and each node has the tokens that it was read from. All of it lives in
 * the memory of the model's source. */
#pragma once

#include "promela/preprocess/preprocess.h"

typedef struct PmlExpr PmlExpr;
typedef struct PmlStmt PmlStmt;
typedef struct PmlVariable PmlVariable;
typedef struct PmlProcess PmlProcess;
typedef struct PmlMtype PmlMtype;
typedef PML_LIST(PmlExpr) PmlExprs;
typedef PML_LIST(PmlVariable) PmlVariables;
typedef PML_LIST(PmlStmt) PmlSequence;

/* Types and variables */

typedef struct {
    const PmlToken *token;
    const PmlMtype *set;
    int value;
} PmlConstant;

struct PmlMtype {
    const char *name;                /* NULL for plain `mtype` */
    PML_LIST(PmlConstant) constants; /* by value, from 1 */
};

typedef struct {
    const PmlToken *token;
    PmlVariables fields;
    gint64 scalars; /* in all its fields, arrays and inner structures */
    int depth;      /* of structures within it */
    bool held;      /* by a variable, so that its channels are made */
} PmlRecord;

typedef enum {
    PML_BIT,
    PML_BYTE,
    PML_SHORT,
    PML_INT,
    PML_UNSIGNED,
    PML_MTYPE,
    PML_CHAN,
    PML_RECORD,
} PmlBase;

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): it reads as a declaration does */
typedef struct {
    PmlBase base;
    const char *name;    /* as written: `bool` and `pid` too */
    int bits;            /* of a value; 0 for a structure */
    const PmlMtype *set; /* PML_MTYPE */
    PmlRecord *record;   /* PML_RECORD */
} PmlType;

/* `[2] of { mtype, byte }` */
typedef struct {
    int capacity;
    PML_LIST(PmlType) fields;
    PML_LIST(const PmlType) scalars; /* the fields, with structures spelt out */
} PmlChannel;

struct PmlVariable {
    const char *name;
    const PmlToken *token;
    PmlType type;
    int length;          /* of an array; otherwise 0 */
    PmlExprs initial;    /* none, one for all elements, or a list whose last fills the rest */
    PmlChannel *channel; /* what a `chan` starts as, or NULL */
    PmlProcess *owner;   /* NULL for a global or a field */
    bool parameter;
    bool late;    /* declared after a statement or in inner braces: see PML_DECLARE */
    bool written; /* by some statement */
    bool unknown; /* stands in for a name that was reported */
};

/* Expressions. `operands` holds every expression below a node. */

typedef enum {
    PML_CONSTANT,    /* `value`, and `constant` if it is an mtype name */
    PML_VARIABLE,    /* `variable`; operands: its index, if it has one */
    PML_FIELD,       /* `variable`; operands: the structure, and the field's index */
    PML_BUILT_IN,    /* `op`: _pid, _nr_pr, _last, _priority, _p, _, timeout or np_ */
    PML_UNARY,       /* `op` */
    PML_BINARY,      /* `op` */
    PML_CONDITIONAL, /* (a -> b : c) */
    PML_FUNCTION, /* `op`: len, empty, nempty, full, nfull, enabled, pc_value, get_priority, eval */
    PML_POLL,     /* `op`: ? or ??; operands: the channel and the fields */
    PML_RUN,      /* `process`, with the priority `value` or 0; operands: the arguments */
    PML_AT,       /* `process`@`op`; operands: the pid, if it has one */
    PML_REMOTE,   /* `process`:`variable`; operands: the pid if `value` is 1, and the index */
    PML_C_EXPRESSION, /* `op` is its text */
} PmlExprKind;

struct PmlExpr {
    PmlExprKind kind;
    int value;
    const char *op;
    union {
        PmlVariable *variable;
        const PmlConstant *constant;
    };
    PmlProcess *process;
    PmlExprs operands;
    const PmlToken *first, *last;
};

/* Statements */

typedef struct {
    const char *name;
    const PmlToken *token;
    bool jumped_to;
    bool inert; /* in a plain model: it must not count as end, accept or progress */
} PmlLabel;
typedef PML_LIST(PmlLabel) PmlLabels;

typedef enum {
    PML_CONDITION,    /* operands: the expression; `skip` is 1 */
    PML_ASSIGN,       /* `op`: =, ++ or --; operands: the target, and for = the value */
    PML_SEND,         /* `op`: ! or !!; operands: the channel and the fields */
    PML_RECEIVE,      /* `op`: ?, ??, ?< or ??<; operands likewise */
    PML_ASSERT,       /* operands: the expression */
    PML_PRINT,        /* `op` is the format, in its quotes; operands: the values */
    PML_SET_PRIORITY, /* operands: the pid and the priority */
    PML_C_CODE,       /* `op` is its text */
    PML_ELSE,
    PML_BREAK,
    PML_GOTO, /* `target` */

    PML_IF, /* branches: the options */
    PML_DO,
    PML_BLOCK, /* one branch; also the call of an inline */
    PML_ATOMIC,
    PML_D_STEP,
    PML_UNLESS, /* branches: the main statement and the escape */

    /* A plain model has none of these. */
    PML_FOR,         /* operands: the counter and both bounds; one branch */
    PML_FOR_CHANNEL, /* operands: the structure and the channel; one branch */
    PML_SELECT,      /* operands: the target and both bounds */
    PML_DECLARE,     /* gives a late variable its initial value; operands: the variable */
} PmlStmtKind;

struct PmlStmt {
    PmlStmtKind kind;
    bool aside; /* in a plain model: it only helps with the step of the statement before it */
    bool arrow; /* `->` follows it */
    union {
        const char *op;
        PmlLabel *target;
    };
    PmlExprs operands;
    PML_LIST(PmlSequence) branches;
    PmlLabels labels;
    const PmlToken *first, *last; /* without labels; of a compound statement, only its head */
};

/* The model */

typedef enum { PML_PROCTYPE, PML_INIT, PML_NEVER, PML_TRACE } PmlProcessKind;

struct PmlProcess {
    PmlProcessKind kind;
    const char *name; /* also "init", "trace" or "notrace" */
    const PmlToken *token, *close;
    int instances;                        /* that start at once */
    int priority;                         /* 0 if none is given */
    bool deterministic;                   /* D_proctype */
    bool started;                         /* by some `run` */
    PmlExpr *provided;                    /* or NULL */
    PmlVariables variables;               /* of all its blocks, parameters first */
    PmlExprs receives_alone, sends_alone; /* xr and xs */
    PmlLabels labels;
    PmlSequence body;
};

/* One thing at the top level. Exactly one of the first five is set. */
typedef struct {
    PmlVariable *variable;
    PmlRecord *record;
    const PmlMtype *mtype; /* with `count` constants, the last of which has the value `value` */
    PmlProcess *process;
    const char *c; /* embedded C, with its keyword */
    int value, count;
} PmlUnit;

/* An ltl block or a never claim. It is read only for its own test, which alone it can spoil. */
typedef struct {
    bool is_never;
    const char *name; /* as SPIN numbers unnamed ones */
    const PmlToken *first, *open, *close;
} PmlBlock;

typedef struct {
    PmlSource *source;
    PmlText text;
    PML_LIST(PmlUnit) units; /* in order */
    PML_LIST(PmlProcess) processes;
    PML_LIST(PmlChannel) channels;
    PML_LIST(PmlBlock) blocks;
    GPtrArray *warnings; /* of PmlDiagnostic */
    bool has_c;
} PmlModel;

#define pml_operand(node, index) ((node)->operands.at[index])
#define pml_branch(stmt, index) ((stmt)->branches.at[index])

/* The operands that follow `first` and `last` end with NULL. */
PmlExpr *pml_expr_new(PmlSource *source, PmlExprKind kind, const char *op, const PmlToken *first,
                      const PmlToken *last, ...) G_GNUC_NULL_TERMINATED;
PmlExpr *pml_number_new(PmlSource *source, int value, const PmlToken *token);
PmlExpr *pml_reference_new(PmlSource *source, PmlVariable *variable, const PmlToken *token);

/* A variable, an element or a field. */
bool pml_is_reference(const PmlExpr *expr);
/* Whether it is the built-in or the function of that name. */
bool pml_is_op(const PmlExpr *expr, const char *name);
/* empty, nempty, full or nfull */
bool pml_is_probe(const PmlExpr *expr);
bool pml_is_compound(const PmlStmt *stmt);
bool pml_is_choice(const PmlStmt *stmt);
/* The index of a reference or a remote variable, or NULL. */
PmlExpr *pml_index(const PmlExpr *expr);
/* The pid of a remote reference, or NULL. */
PmlExpr *pml_pid(const PmlExpr *expr);
/* The variable that a reference is a part of. */
PmlVariable *pml_root(const PmlExpr *reference);
/* The first label that starts with `prefix`, or NULL. */
const PmlLabel *pml_find_label(const PmlLabels *labels, const char *prefix);

typedef bool PmlExprTest(const PmlExpr *expr, void *data);
typedef bool PmlStmtTest(const PmlStmt *stmt, void *data);
PmlExprTest pml_is_run, pml_is_process_count;
/* Each gives the first node that passes the test, outer ones first; or NULL. */
const PmlExpr *pml_find_expr(const PmlExpr *expr, PmlExprTest *test, void *data);
const PmlExpr *pml_find_among(const PmlExprs *exprs, PmlExprTest *test, void *data);
const PmlStmt *pml_find_stmt(const PmlSequence *sequence, PmlStmtTest *test, void *data);
/* Looks at every expression of the process: in declarations, `provided` and statements. */
bool pml_process_has(const PmlProcess *process, PmlExprTest *test, void *data);
