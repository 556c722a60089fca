/* From format 1, which worked marks out on every read, to format 2, which stores them. */
#pragma once

#include "store/migrate.h"

Migration upgrade_to_format_2;
