/* Where `spinctl web` serves its caller, and the link that signs them in. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    int fd, port;
    char *secret, *link;
} Loopback;

/* The secret lasts until the user's runtime folder is emptied, so a page outlives a restart. */
bool loopback_open(Loopback *loopback, int port, GError **error);
/* Starts the user's browser on the link, if there is a desktop. */
void loopback_show(const Loopback *loopback);
void loopback_clear(Loopback *loopback);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Loopback, loopback_clear)
