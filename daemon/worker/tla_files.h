/* Finds TLC's jar and its module libraries where people keep them. */
#pragma once

#include "config.h"

/* The first tla2tools.jar in a conventional place, or NULL. */
char *tla_files_find_jar(void);

/* {"paths": [...], "stamp": ...} for the jars and folders of modules that the configuration names,
 * then those beside `jar` or in a conventional place. NULL if there are none. */
cJSON *tla_files_libraries(const Config *config, const char *jar);
