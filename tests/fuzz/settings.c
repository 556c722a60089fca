/* The small languages: spind.json, times, patterns of names, routes, and what srun says. */
#include "targets.h"

#include "checkers/promela/evidence/route.h"
#include "config.h"
#include "moment.h"
#include "pool/slurm/srun.h"
#include "spind/json_file.h"
#include "spind/text.h"
#include "store/name_pattern.h"

#include <string.h>

static void read_config(GBytes *input)
{
    g_autoptr(cJSON) settings = json_file_parse(input, "spind.json", NULL);
    g_autoptr(Config) config = settings ? config_from_json(settings, NULL) : NULL;
    if (config && config->slurm.workers)
        g_strfreev(srun_first_command(&config->slurm, config->slurm.memory_mb, ""));
}

/* The store compares times as text. */
static void check_time(char *taken)
{
    g_autofree char *utc = taken;
    if (!utc)
        return;
    g_assert_cmpuint(strlen(utc), ==, strlen("2027-03-01 18:00:00"));
    g_free(moment_display(utc));
}

/* The catalog's short cut may lose no match. */
static void match_name(const char *glob, const char *name)
{
    if (!g_utf8_validate(glob, -1, NULL) || !g_utf8_validate(name, -1, NULL))
        return;
    g_autoptr(NamePattern) pattern = name_pattern_new(glob);
    bool found = name_pattern_may_occur(pattern, name, strlen(name) + 1) &&
                 name_pattern_matches(pattern, name);
    g_assert_true(found == text_matches(glob, name));
}

/* A text in any of them, and a name for a pattern to match. */
void fuzz_setting(GBytes *input)
{
    const char *text = fuzz_part(input, 0);
    read_config(input);
    check_time(moment_parse(text, "--since", NULL));
    check_time(moment_parse_due(text, NULL));
    match_name(text, fuzz_part(input, 1));
    G_GNUC_UNUSED g_autoptr(GArray) moves = route_read(text, g_bytes_get_size(input) % 8, NULL);
    g_auto(SrunReport) report = srun_report(text);
    g_assert_nonnull(srun_cure(report.complaint));
}
