/* Who is asking. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define FIRST_WEB_UID 0x80000000U

typedef struct {
    guint32 uid; /* an account's, or from FIRST_WEB_UID on that of a web user who had none */
    char *name;
    bool staff; /* sees and may change everyone's runs */
} Caller;
