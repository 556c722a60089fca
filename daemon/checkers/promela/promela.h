/* Checks Promela models with SPIN: docs/promela.md.
 *
 *     reading    the submitted files -> the tree of promela/, or its diagnostics
 *     listing    the tests of a task or of a bare model
 *     decide     a check -> the property to search; formula makes our never claim
 *     subject    the plain model for that one search; wording turns the tools' words back
 *     search/    builds and runs pan until there is an answer
 *     together/  has several tests of a model share a verifier, or a search
 *     conclude   the answer -> a verdict, with artifacts; finding words a violation, from evidence/
 */
#pragma once

#include "checkers/checker.h"

extern const Checker PROMELA_CHECKER;

/* As its `open`, but each test keeps its own check. */
bool promela_list_tests(Job *job, Plan *plan, GError **error);
