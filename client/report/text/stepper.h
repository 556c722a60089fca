/* Steps through a trace or a counterexample at a person's command. */
#pragma once

#include "spind/files.h"
#include "spind/json.h"

bool stepper_can_show(const cJSON *evidence);
/* Reads commands from standard input until told to quit. `sources` may lack any file. */
void stepper_run(const cJSON *evidence, Files *sources);
