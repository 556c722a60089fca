/* What is legal but surely not meant. Each warning must be rare on correct models. */
#pragma once

#include "promela/tree.h"

/* For a model without errors. */
void pml_warn_about_model(PmlModel *model);
