/* Checks Promela models with SPIN: docs/promela.md.
 *
 *     reading/   files -> preprocessor -> tokens; refuses what SPIN misreads
 *     listing    the tests of a task or of a bare model
 *     decide     a check -> the property to search; formula makes our never claim
 *     subject    the model as that one search needs it; wording spells it for spin
 *     search/    builds and runs pan until there is an answer
 *     conclude   the answer -> a verdict, with evidence/ and artifacts
 */
#pragma once

#include "checkers/checker.h"

extern const Checker PROMELA_CHECKER;
