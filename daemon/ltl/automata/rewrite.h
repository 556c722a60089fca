/* Brings a formula into the simplified negation normal form that the tableau works on. */
#pragma once

#include "ltl/automata/goal.h"

Goal *rewrite_formula(Goals *goals, const Ltl *formula);
