/* The folder in which a daemon keeps everything. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Makes the folder private and locks it for the rest of this process's life. */
bool state_folder_claim(const char *state, const char *socket, GError **error);
/* Once the database is closed: lets another host that shares the folder claim it. */
void state_folder_unbind(const char *state);
/* The bytes that can still be written on the file system of this path in it. */
gint64 state_folder_room(const char *path);
