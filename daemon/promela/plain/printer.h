/* What the parts of the printer share. */
#pragma once

#include "promela/plain/print.h"

typedef struct {
    const PmlPlain *plain;
    PmlAudience audience;
    bool discounts_claim;
    PmlListing *listing;
    GString *text;
    GHashTable *printed; /* variable, label or the name of another thing -> its printed name */
    GHashTable *places;  /* "process@label" -> GPtrArray of the labels that it means */
    PmlLine line;        /* being written */
    size_t line_start;   /* in `text` */
    unsigned depth;
} Printer;

/* print_names.c */
void pml_choose_names(Printer *printer);
static inline const char *pml_printed(const Printer *printer, const void *thing)
{
    return g_hash_table_lookup(printer->printed, thing);
}

/* print_expressions.c. With `as_truth` only its truth matters, not its value. */
void pml_print_expression(Printer *printer, const PmlExpr *expr, bool as_truth);
/* The operands from `first` on, between commas. */
void pml_print_list(Printer *printer, const PmlExprs *exprs, unsigned first);
