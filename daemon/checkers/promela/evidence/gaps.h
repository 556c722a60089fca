/* What a passing safety check did not cover: unreached code, and blocking that a label excuses
 * perhaps by accident. */
#pragma once

#include "checkers/checker.h"
#include "checkers/promela/search/pan.h"

/* Adds the notes, and returns the number of unreached statements. */
unsigned gaps_note(Verdict *verdict, const Pan *pan);
