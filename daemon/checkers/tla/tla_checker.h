/* Checks TLA+ and PlusCal specs with TLC. */
#pragma once

#include "checkers/checker.h"
#include "checkers/tla/output.h"
#include "checkers/tla/spec.h"

extern const Checker TLA_CHECKER;

/* Grading takes the two halves of a check apart. *output is set once TLC has run. */
TlaSpec *tla_gather(const Job *job, const cJSON *check, GError **error);
bool tla_decide(Job *job, TlaSpec *spec, Verdict *verdict, TlcOutput **output, GError **error);

/* The .cfg of the model's name, or NULL. */
char *tla_own_config(const Job *job, const char *model);
