#include "checkers/tla/output.h"

#include <stdlib.h>
#include <string.h>

#define START "@!@!@STARTMSG "
#define END "@!@!@ENDMSG "
#define CLOSE " @!@!@"
#define PROGRESS_START START "9002:0" CLOSE "\n"
#define TAIL_BYTES 4096
#define STATUS_START START "9005:0" CLOSE "\n"
#define STATUS_END "\n" END "9005" CLOSE "\n"

static int read_status(const char *text)
{
    const char *start = g_strrstr(text, STATUS_START);
    char *end = NULL;
    long status = start ? strtol(start + strlen(STATUS_START), &end, 10) : 0;
    return end && strcmp(end, STATUS_END) == 0 ? (int)status : TLC_UNFINISHED;
}

/* The code of a line that is a whole marker, or 0. */
static int marker_code(const char *line, const char *marker, int *severity)
{
    if (!g_str_has_prefix(line, marker))
        return 0;
    char *end;
    long code = strtol(line + strlen(marker), &end, 10);
    if (severity && *end == ':')
        *severity = (int)strtol(end + 1, &end, 10);
    return strcmp(end, CLOSE) == 0 ? (int)code : 0;
}

/* A nested message opens in the middle of a line or at its start. */
static void add_to_body(GString *body, const char *line)
{
    const char *nested = g_str_has_suffix(line, CLOSE) ? strstr(line, START) : NULL;
    if (nested)
        g_string_append_len(body, line, nested - line);
    else if (!marker_code(line, END, NULL))
        g_string_append_printf(body, "%s\n", line);
}

static void split_messages(TlcOutput *output, const char *text)
{
    TlcMessage open = {0};
    g_autoptr(GString) line = g_string_new(NULL);
    for (const char *at = text, *end; (end = strchr(at, '\n')); at = end + 1) {
        g_string_append_len(g_string_truncate(line, 0), at, end - at);
        if (open.body && marker_code(line->str, END, NULL) == open.code) {
            g_string_truncate(open.body, strlen(g_strchomp(open.body->str)));
            g_array_append_val(output->messages, open);
            open = (TlcMessage){0};
        } else if (open.body) {
            add_to_body(open.body, line->str);
        } else if ((open.code = marker_code(line->str, START, &open.severity))) {
            open.body = g_string_new(NULL);
        } else {
            g_string_append_printf(output->plain, "%s\n", line->str);
        }
    }
    if (open.body)
        g_string_free(open.body, true);
}

static void read_counts(TlcOutput *output)
{
    const char *progress = tlc_output_last(output, LAUNCHER_PROGRESS);
    g_auto(GStrv) totals =
        tlc_match("(\\d+) states generated, (\\d+) distinct states found, (\\d+) states left",
                  tlc_output_last(output, TLC_TOTALS));
    g_auto(GStrv) levels = tlc_match("search is (\\d+)", tlc_output_last(output, TLC_DEPTH));
    /* After a liveness violation, TLC 2.16 gives the depth only as progress. */
    if (!levels)
        levels = tlc_match("^Progress\\((\\d+)", tlc_output_last(output, TLC_PROGRESS));
    const char *states = totals ? totals[2] : progress;
    output->states = states ? g_ascii_strtoll(states, NULL, 10) : 0;
    output->steps = totals ? g_ascii_strtoll(totals[1], NULL, 10) : 0;
    output->queued = totals ? g_ascii_strtoll(totals[3], NULL, 10) : -1;
    output->depth = levels ? g_ascii_strtoll(levels[1], NULL, 10) - 1 : 0;
}

static void read_lines(TlcOutput *output, const char *body)
{
    size_t length = strcspn(body, " ");
    GArray *lines = g_array_new(false, false, sizeof(unsigned));
    char *end;
    for (const char *at = body + length; *at == ' '; at = end) {
        unsigned line = strtoul(at + 1, &end, 10);
        g_array_append_val(lines, line);
    }
    g_hash_table_insert(output->lines, g_strndup(body, length), lines);
}

static void clear_message(void *message)
{
    g_string_free(((TlcMessage *)message)->body, true);
}

TlcOutput *tlc_output_read(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    TlcOutput *output = g_new(TlcOutput, 1);
    *output = (TlcOutput){.status = read_status(valid),
                          /* Zero-terminated, for tlc_each. */
                          .messages = g_array_new(true, false, sizeof(TlcMessage)),
                          .plain = g_string_new(NULL),
                          .lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                         (GDestroyNotify)g_array_unref)};
    g_array_set_clear_func(output->messages, clear_message);
    split_messages(output, valid);
    read_counts(output);
    tlc_each (message, output)
        if (message->code == LAUNCHER_LINES)
            read_lines(output, message->body->str);
    return output;
}

void tlc_output_free(TlcOutput *output)
{
    g_array_unref(output->messages);
    g_string_free(output->plain, true);
    g_hash_table_unref(output->lines);
    g_free(output);
}

bool tlc_output_progress(const GString *text, TlcProgress *progress)
{
    const char *start =
        g_strrstr(text->str + text->len - MIN(text->len, TAIL_BYTES), PROGRESS_START);
    if (!start)
        return false;
    char *end;
    progress->states = g_ascii_strtoull(start + strlen(PROGRESS_START), &end, 10);
    progress->depth = g_ascii_strtoull(end, &end, 10);
    progress->bytes = g_ascii_strtoull(end, &end, 10);
    return *end == '\n';
}

const char *tlc_output_last(const TlcOutput *output, TlcCode code)
{
    const char *body = NULL;
    tlc_each (message, output)
        if (message->code == (int)code)
            body = message->body->str;
    return body;
}

const TlcMessage *tlc_output_first_error(const TlcOutput *output)
{
    tlc_each (message, output)
        if (message->severity == TLC_ERROR || message->severity == TLC_BUG)
            return message;
    return NULL;
}

unsigned tlc_output_line(const TlcOutput *output, const char *module, unsigned line)
{
    const GArray *lines = g_hash_table_lookup(output->lines, module);
    if (!lines || lines->len == 0 || line == 0)
        return line;
    return g_array_index(lines, unsigned, MIN(line, lines->len) - 1);
}

char **tlc_match(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_DOTALL | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return text && g_regex_match(regex, text, 0, &match) ? g_match_info_fetch_all(match) : NULL;
}
