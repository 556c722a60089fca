/* Wrong answers that mean the same, so that the teacher comments once. */
#pragma once

#include "daemon/client.h"

/* Gives each of the gradebook's exercises its "groups". A worker decides the equivalences. */
bool groups_add(Client *client, cJSON *book, GError **error);
