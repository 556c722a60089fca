/* The formulas of a model's ltl blocks. */
#pragma once

#include "checkers/grading/promela/probe.h"

/* The block of that name, or NULL. */
const PmlBlock *blocks_find(const PmlModel *model, const char *name);

/* The formula of the reference's block, for use on other models: with the reference's macros
 * expanded, unless it uses a name that the task lets students `bind`. NULL if there is none. */
char *blocks_formula(const Specimen *specimen, const char *name, const cJSON *bind);
