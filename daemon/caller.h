/* Who is asking. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    guint32 uid;
    char *name;
    bool staff; /* sees and may change everyone's runs */
} Caller;
