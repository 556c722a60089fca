/* Stands between a graded model and the checker of its language. Its steps are "reference", the
 * trial of a model exercise, which also spells out its tests, and "model", a student's answer. */
#pragma once

#include "checkers/checker.h"

extern const Checker MODEL_CHECKER;
