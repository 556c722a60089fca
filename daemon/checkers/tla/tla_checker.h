/* Checks TLA+ and PlusCal specs with TLC. */
#pragma once

#include "checkers/checker.h"

extern const Checker TLA_CHECKER;
