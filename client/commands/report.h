/* The report files of `run`. A file's extension gives its format. */
#pragma once

#include "daemon/client.h"

/* Leaves nothing at the path that could pass for a report on a run to come: JUnit XML with one
 * error that says `why`, and otherwise no file. Fails where report_write would. */
bool report_withdraw(const char *path, const char *why, GError **error);
bool report_write(Client *client, gint64 run, const char *path, GError **error);
