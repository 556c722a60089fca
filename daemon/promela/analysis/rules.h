/* The rules of Promela that the grammar does not state: what may stand where, and how many. */
#pragma once

#include "promela/tree.h"

/* Both report to the model's source, and mark each variable that is written. */
void pml_check_model(PmlModel *model);
void pml_check_claim(PmlModel *model, const PmlProcess *claim);
