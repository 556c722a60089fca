/* A long search's progress, as the daemon reports it, in a few words. */
#pragma once

#include "spind/json.h"

char *search_text(const cJSON *search);
