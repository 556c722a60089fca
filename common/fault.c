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
    [FAULT_MISSING] = "input",
};

typedef FaultPlace FaultPrivate;

static void fault_private_init(FaultPlace *place)
{
    *place = (FaultPlace){0};
}

static void fault_private_copy(const FaultPlace *from, FaultPlace *to)
{
    *to = (FaultPlace){g_strdup(from->file),  from->line,          from->column,
                       g_strdup(from->cause), g_strdup(from->key), from->character};
}

static void fault_private_clear(FaultPlace *place)
{
    g_free(place->file);
    g_free(place->cause);
    g_free(place->key);
}

G_DEFINE_EXTENDED_ERROR(Fault, fault)

bool fault(GError **error, Fault code, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_propagate_error(error, g_error_new_valist(FAULT, code, format, args));
    va_end(args);
    return false;
}

bool fault_at(GError **error, Fault code, const char *file, unsigned line, unsigned column,
              const char *format, ...)
{
    if (!error)
        return false;
    va_list args;
    va_start(args, format);
    char *cause = g_strdup_vprintf(format, args);
    va_end(args);
    GError *placed = !line    ? g_error_new(FAULT, code, "%s: %s", file, cause)
                     : column ? g_error_new(FAULT, code, "%s:%u:%u: %s", file, line, column, cause)
                              : g_error_new(FAULT, code, "%s:%u: %s", file, line, cause);
    *fault_get_private(placed) = (FaultPlace){g_strdup(file), line, column, .cause = cause};
    g_propagate_error(error, placed);
    return false;
}

void fault_nest(GError **error, const char *file, const char *key)
{
    g_autoptr(GError) inner = error ? g_steal_pointer(error) : NULL;
    if (!inner)
        return;
    fault_in(error, fault_code(inner), file, "%s: %s", key, inner->message);
    fault_get_private(*error)->key = g_strdup(key);
    if (inner->domain == FAULT)
        fault_point(error, fault_get_private(inner)->character);
}

void fault_point(GError **error, unsigned character)
{
    if (error)
        fault_get_private(*error)->character = character;
}

const FaultPlace *fault_place(const GError *error)
{
    const FaultPlace *place = error->domain == FAULT ? fault_get_private(error) : NULL;
    return place && place->file ? place : NULL;
}

Fault fault_code(const GError *error)
{
    return error->domain == FAULT ? error->code : FAULT_INTERNAL;
}

const char *fault_name(const GError *error)
{
    return NAMES[fault_code(error)];
}

Fault fault_from_name(const char *name)
{
    for (size_t code = 0; code < G_N_ELEMENTS(NAMES); code++)
        if (g_strcmp0(name, NAMES[code]) == 0)
            return code;
    return FAULT_INTERNAL;
}
