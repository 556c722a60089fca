/* Asks the daemon for one run of a model. The daemon keeps nothing between two requests. */
#pragma once

#include "daemon/client.h"
#include "report/evidence/steps.h"
#include "spind/files.h"

typedef struct {
    Client *client;
    cJSON *spec, *options;
    Files *files;
    gint64 seed; /* of the next random steps */

    /* The latest run. */
    Message *reply;
    const cJSON *verdict, *run; /* a result's fields, and its evidence */
    Steps *steps;               /* NULL if the model cannot run at all */
} Simulation;

/* Follows `route` for `at` steps, or for all if that is -1, and then takes `random` more. */
bool simulation_go(Simulation *simulation, const char *route, gint64 at, gint64 random,
                   GError **error);
/* Of the latest run; NULL if that is too long to have one. */
const char *simulation_route(const Simulation *simulation);
const cJSON *simulation_choices(const Simulation *simulation);
/* As `spinctl run` would exit for a check that ends so. */
int simulation_status(const Simulation *simulation);
void simulation_clear(Simulation *simulation);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Simulation, simulation_clear)
