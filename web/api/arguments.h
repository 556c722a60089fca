/* The names and types of what a call may bring. A slip in either is refused, never ignored. */
#pragma once

#include "api/routes.h"

/* The names that the route takes. */
char **arguments_of(const Route *route);
/* Null stands for an absent value. Those of a query are all texts, which the handler reads. */
bool arguments_check(const Route *route, const cJSON *args, GError **error);
