/* The parts of a simulation, as text. */
#pragma once

#include "simulate/simulation.h"
#include "terminal.h"

/* What the model has printed, line by line. False if that is nothing. */
bool simulation_text_output(Page *page, const Simulation *simulation, const char *indent);
/* The warnings about the model. */
void simulation_text_warnings(Page *page, const Simulation *simulation);
/* How the run has ended, and why. */
void simulation_text_ending(Page *page, const Simulation *simulation);
/* The steps that can come next, numbered from 1, and those that are blocked. */
void simulation_text_choices(Page *page, const Simulation *simulation);
void simulation_text_variables(Page *page, const Simulation *simulation);
