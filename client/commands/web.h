/* The options of `spinctl web`, which the program spind-web reads again. */
#pragma once

#include "cli.h"

#define WEB_USUAL_PORT 7746
#define WEB_ANY_PORT (-1)

typedef struct {
    int port; /* WEB_ANY_PORT: the usual one, if it is free */
    gboolean no_open;
    char *listen, *origin, *user_header, *proxy_user; /* for a class; all NULL otherwise */
} WebOptions;

extern const Command command_web;

bool web_options_parse(Cli *cli, WebOptions *options, GError **error);
void web_options_clear(WebOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WebOptions, web_options_clear)
