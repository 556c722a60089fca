/* A trace as a table with a column for each moment. */
#pragma once

#include "report/evidence/moments.h"
#include "terminal.h"

/* As many moments as fit round `focus`, which is marked unless it is -1. False if that leaves
 * out some that the evidence holds. */
bool moments_text_round(Page *page, const Moments *moments, const char *indent, gint64 focus);
/* Every moment, in as many tables as it takes. */
void moments_text_whole(Page *page, const Moments *moments, const char *indent);
