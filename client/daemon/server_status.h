/* What the daemon is doing. */
#pragma once

#include "daemon/client.h"

#define STATUS_DESCRIBED_RUNS 50

/* The reply to `status`, with the summary of each of its first runs. */
cJSON *server_status(Client *client, GError **error);
