/* Searches until there is an answer. pan has a brief first try, and then our own search takes over.
 * Where that cannot, pan goes on: it earns partial-order reduction and then the optimising compiler
 * by outlasting short time boxes. Sizes grow as needed. */
#pragma once

#include "checkers/promela/search/pan.h"

/* True if pan->report is PAN_HOLDS, a violation or a fault of the model; a search that did not
 * finish fails with FAULT_LIMIT. A quick job is postponed instead of optimising. */
bool search_decide(Pan *pan, GError **error);
/* Within the quick tier alone, whose running out leaves PAN_INTERRUPTED. */
bool search_briefly(Pan *pan, GError **error);
