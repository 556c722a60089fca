/* A depth-first search finds long ways to a violation; a brief further search often finds a short
 * one. */
#pragma once

#include "checkers/promela/search/pan.h"

/* The shortest trail found for the kind of violation in pan->report, which is then the report of
 * that trail. NULL if pan wrote none. */
GBytes *shorten_trail(Pan *pan);
