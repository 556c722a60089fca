/* Runs the passes of promela/ as stages of a job, and hands their diagnostics to a verdict. */
#pragma once

#include "checkers/checker.h"
#include "promela/read.h"
#include "worker/stage.h"

typedef struct {
    StageClock clock;
    LtlBudget budget;
    GPtrArray *report;
} Pass;

void pass_start(Pass *pass, Job *job);
/* Returns whether *error is unset. The verdict gets the diagnostics, and the place of an error. */
bool pass_end(Pass *pass, Verdict *verdict, GError **error);
/* `report` is an array of PmlDiagnostic. A warning also becomes a note. */
void verdict_diagnose(Verdict *verdict, const GPtrArray *report);
/* The place where the token takes effect. */
void verdict_place_at(Verdict *verdict, const PmlModel *model, const PmlToken *token);

/* The model of a check, under its "defines" and with its "formula". Its warnings stay with it. */
PmlModel *reading_load(Job *job, const cJSON *check, Verdict *verdict, GError **error);
/* The part of a check that decides which model that is: its "model" and its "defines". */
cJSON *reading_model_of(const cJSON *check);
/* Whether a label of the model starts with `prefix`. */
bool reading_has_label(const PmlModel *model, const char *prefix);
