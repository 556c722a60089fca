/* What one expensive call may use. A call that exceeds its budget fails with FAULT_LIMIT. */
#pragma once

#include "spind/fault.h"

#define LTL_DEFAULT_MEMORY ((size_t)256 << 20)

/* A NULL budget means the default memory and no time limit. */
typedef struct {
    size_t memory;             /* bytes; 0 means LTL_DEFAULT_MEMORY */
    bool (*spent)(void *data); /* polled every so often; true stops the call. May be NULL */
    void *data;
} LtlBudget;
