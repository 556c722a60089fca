#include "log.h"

#include "spind/text.h"

#include <stdio.h>
#include <systemd/sd-daemon.h>

static void write_line(G_GNUC_UNUSED const char *domain, GLogLevelFlags level, const char *message,
                       G_GNUC_UNUSED void *unused)
{
    if (level & (G_LOG_LEVEL_DEBUG | G_LOG_LEVEL_INFO))
        return;
    bool routine = level & G_LOG_LEVEL_MESSAGE;
    g_autofree char *line = text_printable(message, false);
    /* The journal keeps the time itself, and takes the level from a prefix. */
    if (g_log_writer_is_journald(fileno(stderr))) {
        fprintf(stderr, "%s%s\n", routine ? SD_INFO : SD_WARNING, line);
        return;
    }
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *time = g_date_time_format(now, "%FT%TZ");
    fprintf(stderr, "%s %s%s\n", time, routine ? "" : "warning: ", line);
}

void log_start(void)
{
    g_log_set_default_handler(write_line, NULL);
}
