/* The options that shape a run, for every command that starts one. */
#pragma once

#include "spind/json.h"

typedef struct {
    char *label, *test, *search;
    char **defines;
    double timeout;
    int depth;
    gboolean no_cache, direct, fair;
} RunSettings;

/* The numbers start out of range, so that a 0 on the command line is noticed. */
#define RUN_SETTINGS_INIT                                                                          \
    {                                                                                              \
        .timeout = -G_MAXDOUBLE, .depth = G_MININT                                                 \
    }

/* GOptionEntry items for all but `test`, `defines` and `fair`. */
/* clang-format off */
#define RUN_SETTINGS_OPTIONS(settings) \
    {"timeout", 0, 0, G_OPTION_ARG_DOUBLE, &(settings)->timeout, \
     "CPU time for each stage (default: 30)", "SECONDS"}, \
    {"depth", 0, 0, G_OPTION_ARG_INT, &(settings)->depth, \
     "Cap the search depth (default: it grows as needed)", "N"}, \
    {"search", 0, 0, G_OPTION_ARG_STRING, &(settings)->search, \
     "Who searches Promela models: auto (default), pan or parallel", "WHO"}, \
    {"label", 0, 0, G_OPTION_ARG_STRING, &(settings)->label, \
     "A name to find the run by", "TEXT"}, \
    {"no-cache", 0, 0, G_OPTION_ARG_NONE, &(settings)->no_cache, \
     "Reuse no earlier verdict", NULL}, \
    {"direct", 0, 0, G_OPTION_ARG_NONE, &(settings)->direct, \
     "Decide trace tests without SPIN", NULL}
/* clang-format on */

/* Checks them and adds "label", "no_cache" and "options" to a request's head. */
bool run_settings_write(const RunSettings *settings, cJSON *head, GError **error);
void run_settings_clear(RunSettings *settings);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RunSettings, run_settings_clear)
