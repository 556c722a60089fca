/* What is known of an expression without running the model. */
#pragma once

#include "promela/tree.h"

typedef struct {
    gint64 low, high;
} PmlRange;

/* Gives the value of an expression that is no constant and no operator, if it is known. */
typedef bool PmlReader(const PmlExpr *expr, void *data, int *value);
/* False if `read`, which may be NULL, lacks a value that is needed, or on a division by zero. */
bool pml_evaluate(const PmlExpr *expr, PmlReader *read, void *data, int *value);
/* Whether it has one value, whatever the variables are. */
bool pml_constant(const PmlExpr *expr, int *value);
/* The same before any process has moved, where globals are at their initial values. */
bool pml_initial_value(const PmlExpr *expr, int *value);
/* What the declaration gives that element, or NULL. */
const PmlExpr *pml_initialiser(const PmlVariable *variable, int index);

PmlRange pml_type_range(const PmlType *type);
bool pml_range_covers(PmlRange outer, PmlRange inner);
/* Bounds on its value, which may be far from tight. */
PmlRange pml_range(const PmlExpr *expr);
/* What a variable of the type holds once it is given the value. */
int pml_cut(const PmlType *type, int value);

/* The type of a reference or a remote variable; otherwise NULL. */
const PmlType *pml_type(const PmlExpr *expr);
/* The number of message fields or parameters that these expressions fill. */
gint64 pml_count_scalars(PmlExpr *const *exprs, unsigned count);
gint64 pml_variable_scalars(const PmlVariable *variable);
/* The declaration of the channel that a reference surely means; otherwise NULL. */
const PmlChannel *pml_known_channel(const PmlExpr *reference);
/* `channel` may be NULL. */
bool pml_carries_one_bit(const PmlChannel *channel);

/* The mtype of a constant, or the named one of a variable; otherwise NULL. */
const PmlMtype *pml_mtype_of(const PmlExpr *expr);
/* NULL if `set` is, or has no such value. */
const char *pml_mtype_name(const PmlMtype *set, gint64 value);
