/* Opens the tasks whose spec names a "grading" step. docs/protocol.md lists the steps. */
#pragma once

#include "checkers/checker.h"

extern const Checker GRADING_CHECKER;
