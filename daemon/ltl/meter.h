/* Counts one call's use of its budget. Once the budget is exceeded the meter stays stopped: inner
 * functions then return at once with meaningless values, and the call ends with meter_check(). */
#pragma once

#include "ltl/budget.h"

#include <stdint.h>

typedef enum { METER_RUNNING, METER_OUT_OF_MEMORY, METER_OUT_OF_TIME } MeterState;

typedef struct {
    LtlBudget budget;
    size_t memory; /* bytes counted so far */
    size_t work;   /* steps since the last poll */
    MeterState stopped;
} Meter;

Meter meter_start(const LtlBudget *budget);
void meter_poll(Meter *meter);

/* Sets FAULT_LIMIT and returns false if the meter has stopped. */
bool meter_check(const Meter *meter, GError **error);

/* Counts memory that is taken. False once stopped. */
static inline bool meter_memory(Meter *meter, size_t bytes)
{
    meter->memory += bytes;
    if (meter->memory > meter->budget.memory && !meter->stopped)
        meter->stopped = METER_OUT_OF_MEMORY;
    return !meter->stopped;
}

/* Counts steps of some tens of nanoseconds each. False once stopped. */
static inline bool meter_work(Meter *meter, size_t steps)
{
    meter->work += steps;
    if (meter->work >= 16384)
        meter_poll(meter);
    return !meter->stopped;
}
