/* In grading, the test is the teacher's and the model is the student's. These mark a verdict as
 * "suspect", with a note, where the model has a say in what the test means. */
#pragma once

#include "checkers/checker.h"
#include "checkers/promela/formula.h"

/* Redefined keywords, embedded C, and macros of the model in `formula`, which may be NULL. */
void suspect_model(Verdict *verdict, const PmlModel *model);
/* The test relies on a claim that the student wrote. */
void suspect_block(Verdict *verdict, const PmlModel *model, const PmlBlock *block);
