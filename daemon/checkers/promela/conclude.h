/* Searches one property and turns the outcome into a verdict, its evidence and its artifacts. */
#pragma once

#include "checkers/checker.h"
#include "checkers/promela/subject.h"

bool conclude(Job *job, Model *model, const Property *property, Verdict *verdict, GError **error);
/* Fails if SPIN rejects the model even without its claims. */
bool conclude_syntax(Job *job, Model *model, GError **error);
