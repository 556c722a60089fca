/* Who may come in: the holder of the link, or whoever the proxy names. */
#pragma once

#include "commands/web.h"
#include "http/response.h"

typedef struct {
    char *scheme;   /* with its "://" */
    char *hosts[3]; /* as in a Host header; ends with NULL */

    const char *secret; /* NULL for a class */
    char *cookie;       /* its name */

    const char *user_header;
    guint32 proxy_uid;
} Door;

void door_for_caller(Door *door, int port, const char *secret);
bool door_for_class(Door *door, const WebOptions *options, GError **error);
void door_clear(Door *door);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Door, door_clear)

/* No response if the request may go on, and then *user is whom the proxy names, or NULL for the
 * caller. Otherwise a refusal, or the answer to the link. */
Response door_admit(const Door *door, struct MHD_Connection *connection, const char *path,
                    const char **user);
