/* Finds the pairs of models that have most of their uncommon statements in common. */
#pragma once

#include "spind/json.h"

/* `prints` has each student's fingerprint: [hash, line, ...]. Returns the pairs, most alike first,
 * each with the indexes "first" and "second", their "share", and the shared "lines" of both. The
 * time is in proportion to the size of the prints. */
cJSON *similar_pairs(const cJSON *prints);
