/* What the rules for statements and for expressions share. */
#pragma once

#include "promela/text/diagnostic.h"
#include "promela/tree.h"

/* What an expression may be beyond a plain number. */
typedef enum { MAY_BE_NUMBER = 0, MAY_BE_PROBE = 1, MAY_BE_RECORD = 2, MAY_BE_BLANK = 4 } Allowance;

typedef struct {
    PmlModel *model;
    PmlSource *source;
    const PmlProcess *process; /* NULL at the top level */
    const PmlStmt *d_step;     /* the outermost one around the statement, or NULL */
    bool in_loop;
    bool loop_in_d_step; /* the innermost loop lies within `d_step` */
    bool rendezvous;     /* the model has such a channel */
    gint64 longest_message;
    GHashTable *d_steps; /* label -> the d_step that it is in */
    GHashTable *mtypes;  /* variable without a named mtype -> the first constant that it is given */
} PmlChecker;

void pml_check_expression(PmlChecker *checker, const PmlExpr *expr, Allowance allowance);
void pml_check_channel(PmlChecker *checker, const PmlExpr *expr);
/* Of an assignment or an initial value. */
void pml_check_value(PmlChecker *checker, const PmlExpr *target, const PmlExpr *value);
/* `place` completes "`run` cannot stand ...". */
void pml_forbid_run(PmlChecker *checker, const PmlExprs *exprs, const char *place);
/* `token` is a use of priorities or of enabled(). */
void pml_forbid_rendezvous(PmlChecker *checker, const PmlToken *token);
