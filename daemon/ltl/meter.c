#include "ltl/meter.h"

Meter meter_start(const LtlBudget *budget)
{
    Meter meter = {0};
    if (budget)
        meter.budget = *budget;
    if (!meter.budget.memory)
        meter.budget.memory = LTL_DEFAULT_MEMORY;
    return meter;
}

void meter_poll(Meter *meter)
{
    meter->work = 0;
    if (!meter->stopped && meter->budget.spent && meter->budget.spent(meter->budget.data))
        meter->stopped = METER_OUT_OF_TIME;
}

bool meter_check(const Meter *meter, GError **error)
{
    if (meter->stopped == METER_OUT_OF_TIME)
        return fault(error, FAULT_LIMIT, "the formula is too complex for the time limit");
    if (meter->stopped == METER_OUT_OF_MEMORY) {
        g_autofree char *size = g_format_size_full(meter->budget.memory, G_FORMAT_SIZE_IEC_UNITS);
        return fault(error, FAULT_LIMIT, "the formula is too complex for the memory limit of %s",
                     size);
    }
    return true;
}
