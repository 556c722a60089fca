/* Reads Promela into the tree of tree.h. Nothing in this folder does I/O.
 *
 *     text/        files, tokens and their places; diagnostics
 *     preprocess/  macros and #include
 *     syntax/      the parser, with scopes and inlines
 *     analysis/    what is wrong, what is surely not meant, and what a statement reads and writes
 *     plain/       the model spelt out in Promela that SPIN reads rightly
 *
 * Each function appends its errors and warnings to `report`, an array from pml_report_new, and
 * fails with the first error. `budget` may be NULL. */
#pragma once

#include "promela/text/diagnostic.h"
#include "promela/tree.h"

/* The model's warnings go to the model, unless it has errors too. */
PmlModel *pml_read(const PmlRequest *request, const LtlBudget *budget, GPtrArray *report,
                   GError **error);
void pml_model_free(PmlModel *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PmlModel, pml_model_free)

/* One of the model's never claims. */
PmlProcess *pml_read_never(PmlModel *model, const PmlBlock *block, const LtlBudget *budget,
                           GPtrArray *report, GError **error);
/* `text` is `never { ... }`, made from the tokens of `formula`, at which diagnostics point. */
PmlProcess *pml_read_made_claim(PmlModel *model, const char *text, PmlTokens formula,
                                const LtlBudget *budget, GPtrArray *report, GError **error);

/* The mtype name, or NULL. */
const PmlConstant *pml_find_constant(const PmlModel *model, const char *name);
const char *pml_model_path(const PmlModel *model);
/* Whether the model declares the name anywhere, also as a local, a label or a field. */
bool pml_declares(const PmlModel *model, const char *name);
