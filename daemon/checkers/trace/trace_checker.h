/* Checks a formula on the traces that a JSON task lists. All tests are decided on opening. */
#pragma once

#include "checkers/checker.h"

extern const Checker TRACE_CHECKER;
