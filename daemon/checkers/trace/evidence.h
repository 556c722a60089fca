/* Turns the answer to a trace test into a verdict with its table of moments (docs/evidence.md). */
#pragma once

#include "checkers/trace/task.h"
#include "ltl/budget.h"

/* What the tables of one task share: which rows they have, and how wide they may be. */
typedef struct TraceTable TraceTable;

/* The more tests there are, the less room each gets. The task must outlive the table. */
TraceTable *trace_table_new(const TraceTask *task, size_t tests);
void trace_table_free(TraceTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TraceTable, trace_table_free)

/* Sets the verdict that the evaluator finds, with its evidence. `remark` ends the detail. */
bool trace_table_explain(const TraceTable *table, const LtlLasso *lasso, const char *remark,
                         const LtlBudget *budget, Verdict *verdict, GError **error);
