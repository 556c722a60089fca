/* What a search found, in words: a violation or a run-time error, with its counterexample. */
#pragma once

#include "checkers/promela/search/pan.h"

/* For any pan->report but "holds". `trail` may be NULL. Fails unless it is a violation. */
bool finding_judge(const Pan *pan, GBytes *trail, Verdict *verdict, GError **error);
