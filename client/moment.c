#include "moment.h"

#include "spind/fault.h"

#include <string.h>

#define DAY (24 * 3600)

static GMatchInfo *match(const char *expression, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(expression, G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) found = NULL;
    return g_regex_match(regex, text, 0, &found) ? g_steal_pointer(&found) : NULL;
}

static GDateTime *parse_age(const char *text)
{
    static const struct {
        const char *names;
        int seconds;
    } UNITS[] = {{"s|secs?|seconds?", 1}, {"(?-i:m)|mins?|minutes?", 60}, {"h|hours?", 3600},
                 {"d|days?", DAY},        {"w|weeks?", 7 * DAY},          {"mo|months?", 30 * DAY},
                 {"y|years?", 365 * DAY}};
    for (size_t i = 0; i < G_N_ELEMENTS(UNITS); i++) {
        g_autofree char *age = g_strdup_printf("^\\d{1,9}(\\.\\d+)? *(%s)( ago)?$", UNITS[i].names);
        if (g_regex_match_simple(age, text, G_REGEX_CASELESS, 0))
            return g_date_time_new_from_unix_utc(
                MAX(0, time(NULL) - (gint64)(g_ascii_strtod(text, NULL) * UNITS[i].seconds)));
    }
    return NULL;
}

static GDateTime *parse_day(const char *text)
{
    bool yesterday = g_ascii_strcasecmp(text, "yesterday") == 0;
    if (!yesterday && g_ascii_strcasecmp(text, "today") != 0)
        return NULL;
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    int year, month, day;
    g_date_time_get_ymd(now, &year, &month, &day);
    g_autoptr(GDateTime) midnight = g_date_time_new_local(year, month, day, 0, 0, 0);
    return g_date_time_add_days(midnight, -yesterday);
}

static GDateTime *parse_date(const char *text)
{
    g_autoptr(GMatchInfo) parts = match(
        "^(\\d{4}-\\d\\d-\\d\\d)(?:[T ](\\d\\d:\\d\\d)(:[\\d.]+)? ?(Z|[+-][\\d:]+)?)?$", text);
    if (!parts)
        return NULL;
    g_auto(GStrv) part = g_match_info_fetch_all(parts);
    guint count = g_strv_length(part);
    g_autofree char *full =
        g_strdup_printf("%sT%s%s%s", part[1], count > 2 ? part[2] : "00:00",
                        count > 3 && *part[3] ? part[3] : ":00", count > 4 ? part[4] : "");
    g_autoptr(GTimeZone) local = g_time_zone_new_local();
    return g_date_time_new_from_iso8601(full, local);
}

char *moment_parse(const char *text, const char *option, GError **error)
{
    GDateTime *(*const parsers[])(const char *) = {parse_age, parse_day, parse_date};
    for (size_t i = 0; i < G_N_ELEMENTS(parsers); i++) {
        g_autoptr(GDateTime) moment = parsers[i](text);
        g_autoptr(GDateTime) utc =
            moment ? g_date_time_new_from_unix_utc(MAX(0, g_date_time_to_unix(moment))) : NULL;
        if (utc)
            return g_date_time_format(utc, "%F %T");
    }
    fault(error, FAULT_INPUT,
          "%s: \"%s\" is neither a date such as 2026-03-01 or \"2026-03-01 18:00\", nor an age "
          "such as 30m, 12h, 7d or 2w",
          option, text);
    return NULL;
}

char *moment_display(const char *utc)
{
    g_autoptr(GTimeZone) zone = g_time_zone_new_utc();
    g_autoptr(GDateTime) moment = g_date_time_new_from_iso8601(utc, zone);
    g_autoptr(GDateTime) local = moment ? g_date_time_to_local(moment) : NULL;
    return local ? g_date_time_format(local, "%F %R") : g_strdup(utc);
}

/* A date alone means the end of that day. An age would be a date in the past, so it is refused. */
char *moment_parse_due(const char *text, GError **error)
{
    bool whole_day = g_regex_match_simple("^\\d{4}-\\d\\d-\\d\\d$", text, 0, 0);
    g_autofree char *time = g_strconcat(text, whole_day ? " 23:59:59" : "", NULL);
    char *utc = strchr(text, '-') ? moment_parse(time, "--due", NULL) : NULL;
    if (!utc)
        fault(error, FAULT_INPUT,
              "--due: \"%s\" is not a time such as 2027-03-01, '2027-03-01 18:00' or "
              "2027-03-01T18:00+01:00",
              text);
    return utc;
}
