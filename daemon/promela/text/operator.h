/* The binary operators, which Promela and #if share with C. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define PML_BINDS_UNARY 11

/* From 1 for `||` to 10 for `*`; 0 if it is no binary operator. */
int pml_binding(const char *sign);
/* Whether its value is always 0 or 1. */
bool pml_is_comparison(const char *sign);
/* False where C leaves the value undefined. Arithmetic wraps at 64 bits. */
bool pml_apply(const char *sign, gint64 left, gint64 right, gint64 *value);
/* `sign` is one of `!`, `~`, `-` and `+`. */
gint64 pml_apply_unary(char sign, gint64 operand);
int pml_character_code(const char *literal);
