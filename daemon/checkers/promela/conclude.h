/* Searches one subject and turns the outcome into a verdict, its evidence and its artifacts. */
#pragma once

#include "checkers/promela/subject.h"

bool conclude(Job *job, const Subject *subject, Verdict *verdict, GError **error);
