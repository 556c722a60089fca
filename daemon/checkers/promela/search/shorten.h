/* A depth-first search finds long ways to a violation; a brief further search often finds a short
 * one. */
#pragma once

#include "checkers/promela/search/pan.h"

/* The shortest trail found to what pan->report tells of, or to any violation. The report is then
 * that of this trail. NULL if the search wrote none. */
GBytes *shorten_trail(Pan *pan);
