/* Sorts formulas of one pool into classes of equal meaning. */
#pragma once

#include "ltl/budget.h"
#include "ltl/formula.h"

typedef struct Partition Partition;

/* Meanings are compared on the traces that satisfy `assume`, which may be NULL. */
Partition *partition_new(const Ltl *assume);
void partition_free(Partition *partition);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Partition, partition_free)

/* Sets *first to the earliest formula of the same meaning, which may be this one. */
bool partition_add(Partition *partition, const Ltl *formula, const LtlBudget *budget,
                   const Ltl **first, GError **error);
/* The same without adding it: *first is NULL if the meaning is new. */
bool partition_find(Partition *partition, const Ltl *formula, const LtlBudget *budget,
                    const Ltl **first, GError **error);
