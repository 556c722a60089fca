/* Searches past runs or their results. */
#pragma once

#include "daemon/client.h"

#define HISTORY_DEFAULT_LIMIT 50

typedef struct {
    char *user, *label, *since, *status, *test; /* each may be NULL */
    int limit;                                  /* 0 for all */
} HistoryFilter;

void history_filter_clear(HistoryFilter *filter);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HistoryFilter, history_filter_clear)

/* `type` is "runs" or "results", and names the list in the value. Beside it stands "more". */
cJSON *history_search(Client *client, const char *type, const HistoryFilter *filter,
                      GError **error);
