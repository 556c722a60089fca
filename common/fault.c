#include "spind/fault.h"

static const char *const NAMES[] = {
    [FAULT_INPUT] = "input",
    [FAULT_SYNTAX] = "syntax",
    [FAULT_RUNTIME] = "runtime",
    [FAULT_LIMIT] = "limit",
    [FAULT_EMBEDDED_C] = "embedded-c",
    [FAULT_CANCELLED] = "cancelled",
    [FAULT_INTERNAL] = "internal",
    [FAULT_DENIED] = "denied",
    [FAULT_UNAVAILABLE] = "unavailable",
};

GQuark fault_quark(void)
{
    return g_quark_from_static_string("spind-fault");
}

bool fault(GError **error, Fault code, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_propagate_error(error, g_error_new_valist(FAULT, code, format, args));
    va_end(args);
    return false;
}

const char *fault_name(const GError *error)
{
    return NAMES[error->domain == FAULT ? error->code : FAULT_INTERNAL];
}

Fault fault_from_name(const char *name)
{
    for (size_t code = 0; code < G_N_ELEMENTS(NAMES); code++)
        if (g_strcmp0(name, NAMES[code]) == 0)
            return code;
    return FAULT_INTERNAL;
}
