#include "targets.h"

#include "spind/bundle.h"
#include "spind/course/rubric.h"

#include <string.h>

static const struct {
    const char *name;
    FuzzTarget *run;
} TARGETS[] = {
    {"formula", fuzz_formula}, {"task", fuzz_task},       {"rubric", fuzz_rubric},
    {"frame", fuzz_frame},     {"promela", fuzz_promela}, {"pan", fuzz_pan},
    {"trail", fuzz_trail},     {"tla", fuzz_tla},         {"tlc", fuzz_tlc},
    {"class", fuzz_class},     {"table", fuzz_table},     {"result", fuzz_result},
    {"request", fuzz_request}, {"setting", fuzz_setting}, {"generated", fuzz_generated},
};

const char *fuzz_part(GBytes *input, unsigned index)
{
    size_t size;
    const char *part = g_bytes_get_data(input, &size), *end = part + size;
    for (; index > 0 && part < end; index--)
        part += MIN(strlen(part) + 1, (size_t)(end - part));
    return part;
}

Files *fuzz_files(GBytes *input, const char *const *names)
{
    Files *files = files_new();
    for (unsigned i = 0; names[i]; i++)
        files_put_text(files, names[i], fuzz_part(input, i));
    return files;
}

void fuzz_gather(Files *files, const char *path)
{
    g_autoptr(Bundle) bundle = bundle_gather(path, rubric_read, files);
    g_assert_nonnull(files_get(bundle->files, path));
}

/* GLib only warns of a wrong argument, and ends with a signal that libFuzzer does not catch. */
static void abort_on_warning(const char *domain, GLogLevelFlags level, const char *text, void *data)
{
    g_log_default_handler(domain, level, text, data);
    if (level & (G_LOG_LEVEL_ERROR | G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING))
        abort();
}

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size)
{
    g_log_set_default_handler(abort_on_warning, NULL);
    char *copy = g_malloc0(size + 1);
    g_autoptr(GBytes) input = g_bytes_new_take(memcpy(copy, data, size), size);
    for (size_t i = 0; i < G_N_ELEMENTS(TARGETS); i++)
        if (g_strcmp0(TARGETS[i].name, g_getenv("FUZZ_TARGET")) == 0) {
            TARGETS[i].run(input);
            return 0;
        }
    g_error("$FUZZ_TARGET must name a target");
}
