#include "submit/run_settings.h"

#include "spind/fault.h"

#include <math.h>

bool run_settings_write(const RunSettings *settings, cJSON *head, GError **error)
{
    const RunSettings unset = RUN_SETTINGS_INIT;
    cJSON *options = json_set_object(head, "options");
    if (settings->timeout != unset.timeout) {
        if (!(settings->timeout > 0 && isfinite(settings->timeout)))
            return fault(error, FAULT_INPUT, "--timeout must be a positive number of seconds");
        json_set_number(options, "timeout", settings->timeout);
    }
    if (settings->depth != unset.depth) {
        if (settings->depth <= 0)
            return fault(error, FAULT_INPUT, "--depth must be positive");
        json_set_number(options, "depth", settings->depth);
    }
    if (settings->direct)
        json_set_flag(options, "direct", true);
    if (settings->test)
        json_set_text(options, "test", settings->test);
    json_set_text(head, "label", settings->label);
    json_set_flag(head, "no_cache", settings->no_cache);
    return true;
}

void run_settings_clear(RunSettings *settings)
{
    g_free(settings->label);
    g_free(settings->test);
}
