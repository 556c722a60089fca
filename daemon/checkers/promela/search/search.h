/* Runs pan until it has an answer: sizes grow as needed, and a search earns partial-order
 * reduction and then the optimising compiler by outlasting a short time box. */
#pragma once

#include "checkers/promela/search/pan.h"

/* True if pan->report is PAN_HOLDS, a violation or a fault of the model; a search that did not
 * finish fails with FAULT_LIMIT. A quick job is postponed instead of optimising. */
bool search_decide(Pan *pan, GError **error);
/* Within the quick tier alone, whose running out leaves PAN_INTERRUPTED. */
bool search_briefly(Pan *pan, GError **error);
