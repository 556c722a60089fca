/* Fetches what the daemon keeps about an assignment. */
#pragma once

#include "class/class.h"
#include "grading/rubric.h"

/* Makes a request whose only field is the assignment's name, which may be NULL. */
Message *assignments_call(Client *client, const char *type, const char *name, GError **error);
/* `type` is "rubric" for all of it, or "assignment" for its public part. */
Rubric *assignments_rubric(Client *client, const char *type, const char *name, GError **error);
/* The students with the hand-ins that count. `extras` gets the JSON of each Student's receipt. */
Class *assignments_class(Client *client, const char *name, bool latest, GHashTable *extras,
                         GError **error);
