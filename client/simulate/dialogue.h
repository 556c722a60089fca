/* A simulation in which the user chooses each step, with commands from standard input. */
#pragma once

#include "simulate/simulation.h"

/* The simulation has a run to go on from. */
bool dialogue_run(Simulation *simulation, GError **error);
