/* A run and its results as text. */
#pragma once

#include "daemon/run_view.h"
#include "terminal.h"

typedef enum {
    TEXT_BRIEF, /* failures in full, and passes summed up for each task */
    TEXT_FULL,  /* every result in full */
} TextDetail;

/* The results whose evidence TEXT_BRIEF shows. */
ResultFilter run_text_needs_evidence;

void run_text(Page *page, const RunView *view, TextDetail detail);
/* One result, with its task's formula and all of its evidence. */
void run_text_result(Page *page, const RunView *view, const cJSON *result);
/* The same, with long evidence cut to the part that matters most. */
void run_text_brief(Page *page, const RunView *view, const cJSON *result);
/* The same, from the detailed form that run_json_result gives and result.json keeps. */
void run_text_detailed(Page *page, const cJSON *result, bool with_evidence);
/* "run 7: 3 PASS, 0 FAIL, 0 ERROR", from a run's summary. */
void run_text_summary(Page *page, const cJSON *summary);
Style run_text_status_style(const char *status);
