/* Finds remote references that do not name the process that their author meant. */
#pragma once

#include "checkers/checker.h"
#include "checkers/promela/search/pan.h"

/* After a search: adds notes, or fails where "holds" would rest on such a reference. */
bool instances_judge(const Pan *pan, Verdict *verdict, GError **error);
