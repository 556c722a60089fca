/* What the passes that make a plain model share. The first copies each process, and the others
 * change that copy. Expressions are never changed, and are shared with the user's model. */
#pragma once

#include "promela/analysis/values.h"
#include "promela/plain/plain.h"
#include "promela/text/diagnostic.h"

typedef struct {
    PmlSource *source;
    const PmlModel *model;
    const PmlPurpose *purpose;
    bool rendezvous;
    GHashTable *watched;       /* "process@label" of each remote reference */
    GHashTable *messages;      /* kept by transfers.c */
    PmlVariables bit_channels; /* likewise: the globals so far whose message is one bit */
    gint64 bit_channel_count;
    PmlVariable *shared; /* a global of our own, made on first use */

    PmlProcess *process;      /* the copy being made */
    GHashTable *labels;       /* the user's label -> its copy */
    PmlVariables temporaries; /* each is 0 between steps */
} Rewriter;

/* statements.c */
void pml_copy_sequence(Rewriter *rewriter, const PmlSequence *from, PmlSequence *into);
/* A statement that stands for `origin`; its operands end with NULL. */
PmlStmt *pml_made(Rewriter *rewriter, const PmlStmt *origin, PmlStmtKind kind, const char *op,
                  ...) G_GNUC_NULL_TERMINATED;
/* A `skip` that is no step of the user's. */
PmlStmt *pml_made_skip(Rewriter *rewriter, const PmlStmt *origin);
PmlSequence *pml_made_branch(Rewriter *rewriter, PmlStmt *stmt);
/* Appends a statement that holds no other, in a form that SPIN reads rightly. */
void pml_emit(Rewriter *rewriter, PmlStmt *stmt, PmlSequence *into);
/* Appends an assignment, which is `aside` unless it is the first in `into`. */
void pml_emit_part(Rewriter *rewriter, const PmlStmt *origin, PmlExpr *target, PmlExpr *value,
                   PmlSequence *into);
/* Appends a d_step or an atomic that stands for `origin`, and returns its body. */
PmlSequence *pml_emit_step(Rewriter *rewriter, const PmlStmt *origin, PmlStmtKind kind,
                           PmlSequence *into);
PmlExpr *pml_temporary(Rewriter *rewriter, const PmlStmt *origin, unsigned number);
PmlVariable *pml_own_variable(Rewriter *rewriter, const char *name, PmlType type);
PmlExpr *pml_made_binary(Rewriter *rewriter, PmlExpr *left, const char *op, PmlExpr *right);
/* What a variable with that range would keep of the value. */
PmlExpr *pml_cut_to(Rewriter *rewriter, PmlExpr *value, PmlRange range);
#define PML_ONE_BIT ((PmlRange){0, 1})

/* counting.c: for, select and late declarations */
void pml_emit_for(Rewriter *rewriter, const PmlStmt *stmt, PmlSequence *into);
void pml_emit_select(Rewriter *rewriter, const PmlStmt *stmt, PmlSequence *into);
void pml_emit_declaration(Rewriter *rewriter, const PmlStmt *stmt, PmlSequence *into);

/* transfers.c */
void pml_note_channel(Rewriter *rewriter, PmlVariable *global);
void pml_emit_send(Rewriter *rewriter, PmlStmt *stmt, PmlSequence *into);
void pml_emit_receive(Rewriter *rewriter, PmlStmt *stmt, PmlSequence *into);

/* label_places.c */
PmlLabel *pml_copy_label(Rewriter *rewriter, const PmlLabel *label);
/* Another label of the same name and meaning, which no `goto` names. */
PmlLabel *pml_repeat_label(Rewriter *rewriter, const PmlLabel *label);
bool pml_is_watched(const Rewriter *rewriter, const PmlLabel *label);
/* Whether it says more than where a `goto` leads. */
bool pml_has_meaning(const Rewriter *rewriter, const PmlLabel *label);
void pml_place_labels(Rewriter *rewriter);

/* options.c */
void pml_order_options(Rewriter *rewriter, PmlSequence *sequence);
