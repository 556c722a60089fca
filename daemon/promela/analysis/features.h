/* The constructs of a model that bear on which of SPIN's short cuts are sound. */
#pragma once

#include "promela/tree.h"

typedef enum {
    PML_USES_REMOTE_LABEL = 1 << 0,
    PML_USES_REMOTE_VARIABLE = 1 << 1,
    PML_USES_MOVES = 1 << 2, /* _last, enabled or pc_value */
    PML_USES_PRIORITY = 1 << 3,
    PML_USES_PROVIDED = 1 << 4,
    PML_USES_UNLESS = 1 << 5,
    PML_USES_PROCESS_COUNT = 1 << 6,
    PML_USES_NON_PROGRESS = 1 << 7,
    PML_USES_TIMEOUT = 1 << 8,
    PML_USES_RUN = 1 << 9,
    PML_USES_PID = 1 << 10,             /* _pid, or the value of a `run` */
    PML_USES_ELSE_BY_CHANNEL = 1 << 11, /* among options that send, receive or probe */
    PML_WATCHES_CHANNELS = 1 << 12,     /* in any way but by a plain send or receive of its own */
} PmlFeatures;

PmlFeatures pml_features(const PmlProcess *process);
