/* From TLC's output to a verdict. Does no I/O. */
#pragma once

#include "checkers/checker.h"
#include "checkers/tla/places.h"

/* `depth` is --depth, or 0. The verdict gets evidence even if this fails. */
bool tla_judge(const TlcRun *run, gint64 depth, Verdict *verdict, GError **error);
