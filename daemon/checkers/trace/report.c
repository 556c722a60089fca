#include "checkers/trace/report.h"

#include "checkers/spin/pan_report.h"
#include "spind/fault.h"

#include <string.h>

/* Moves *at past `words` and the number that follows them. */
static bool pass_number(const char **at, const char *words, gint64 *number)
{
    size_t length = strlen(words);
    if (strncmp(*at, words, length) != 0 || !g_ascii_isdigit((*at)[length]))
        return false;
    *number = g_ascii_strtoll(*at + length, (char **)at, 10);
    return true;
}

static bool starts_line(const char *line, const char *start)
{
    return strncmp(line, start, strlen(start)) == 0;
}

/* pan names an error whenever its kind differs from that of the one before. */
static bool is_whole(const char *output, TraceOutcome *outcomes, size_t count)
{
    size_t reported = 0;
    gint64 errors = 0, number, total;
    bool cycle_named = false;
    for (const char *line = output, *end; (end = strchr(line, '\n')); line = end + 1) {
        const char *at = line;
        if (pass_number(&at, "test ", &number)) {
            if (reported == count || number != (gint64)reported ||
                !pass_number(&at, " errors ", &total) || total < errors ||
                !pass_number(&at, " depth ", &outcomes[reported].depth) || at != end)
                return false;
            outcomes[reported++].accepted = total > errors;
            errors = total;
        } else if (pass_number(&at, "pan:", &number)) {
            if (!starts_line(at, ": acceptance cycle "))
                return false;
            cycle_named = true;
        } else if (starts_line(line, "Warning: Search not completed") ||
                   starts_line(line, "\tacceptance   cycles \t-")) {
            return false;
        } else if (pass_number(&at, "State-vector ", &number)) {
            return pass_number(&at, " byte, depth reached ", &number) &&
                   pass_number(&at, ", errors: ", &total) && total == errors && reported == count &&
                   cycle_named == (errors > 0);
        }
    }
    return false;
}

bool trace_report_read(const ProcessResult *result, TraceOutcome *outcomes, size_t count,
                       GError **error)
{
    if (process_succeeded(result) && is_whole(result->output->str, outcomes, count))
        return true;
    g_auto(PanReport) report = {0};
    pan_report_read(result, &report);
    if (report.outcome == PAN_OUT_OF_MEMORY)
        return fault(error, FAULT_LIMIT, "%s", report.message);
    return fault(error, FAULT_INTERNAL,
                 "the verify stage failed: the verifier gave no complete report%s%s",
                 *report.message ? ": " : "", report.message);
}
