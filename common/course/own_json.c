/* Brackets cannot be trusted here, so the text is cut at keys. No guess is made at what a broken
 * test meant: each piece still has to be JSON. */
#include "spind/course/own_json.h"

#include "spind/fault.h"
#include "spind/json_file.h"
#include "spind/text.h"

#include <string.h>

#define MOST_FLAWS 50 /* each takes a pass over the text */

static const char *const *const TEST_KEYS =
    WORDS("\"name\"", "\"note\"", "\"expected\"", "\"prefix\"", "\"loop\"");

static const char *pass_space(const char *at)
{
    for (;;) {
        at += strspn(at, " \t\r\n");
        if (at[0] != '/' || (at[1] != '/' && at[1] != '*'))
            return at;
        const char *end = at[1] == '/' ? strchr(at, '\n') : strstr(at + 2, "*/");
        at = !end ? strchr(at, '\0') : end + (*end == '*' ? 2 : 0);
    }
}

/* A token is a string, which ends with its line at the latest, or else one byte. */
static const char *next_token(const char *at)
{
    if (*at++ != '"')
        return pass_space(at);
    while (*at && *at != '"' && *at != '\n')
        at += *at == '\\' && at[1] ? 2 : 1;
    return pass_space(at + (*at == '"'));
}

static bool is_key(const char *at, const char *const *keys)
{
    for (; *at == '"' && *keys; keys++)
        if (strncmp(at, *keys, strlen(*keys)) == 0)
            return *next_token(at) == ':';
    return false;
}

/* The end of the text if there is none. */
static const char *find_key(const char *at, const char *const *keys)
{
    while (*at && !is_key(at, keys))
        at = next_token(at);
    return at;
}

static const char *find_test(const char *at, const char *end)
{
    while (at < end && !(*at == '{' && is_key(next_token(at), TEST_KEYS)))
        at = next_token(at);
    return MIN(at, end);
}

/* Just after the brace that closes it, if nothing that might belong to the test follows. */
static const char *find_close(const char *at, const char *end)
{
    const char *close = end;
    for (int depth = 0; at < end && close == end; at = next_token(at))
        if ((depth += (*at == '{') - (*at == '}')) == 0)
            close = at + 1;
    at = at < end && *at == ',' ? next_token(at) : at;
    return at >= end || *at == ']' || (*at == '}' && !*next_token(at)) ? close : end;
}

static cJSON *parse_text(GString *taken, const char *name, GError **error)
{
    g_autoptr(GBytes) content = g_string_free_to_bytes(taken);
    return json_file_parse(content, name, error);
}

/* Blanks stand in for the text before it, so that the message has the user's line and column. */
static cJSON *describe_flaw(const char *text, const char *start, const char *end, const char *name)
{
    GString *piece = g_string_new(NULL);
    for (const char *at = text; at < start; at++)
        if ((*at & 0xC0) != 0x80)
            g_string_append_c(piece, *at == '\n' ? '\n' : ' ');
    g_autoptr(GError) flaw = NULL;
    cJSON_Delete(parse_text(g_string_append_len(piece, start, end - start), name, &flaw));
    return cJSON_CreateRaw(flaw->message);
}

/* Returns the number of flaws. */
static int add_tests(const char *text, const char *at, const char *end, const char *name,
                     cJSON *tests)
{
    int flaws = 0;
    for (const char *next = find_test(at, end); (at = next) < end;) {
        next = find_test(next_token(at), end);
        const char *close = find_close(at, next);
        cJSON *test = parse_text(g_string_new_len(at, close - at), name, NULL);
        if (test || flaws++ < MOST_FLAWS)
            cJSON_AddItemToArray(tests, test ? test : describe_flaw(text, at, close, name));
    }
    return flaws;
}

cJSON *own_json_parse(GBytes *content, const char *name, bool of_model, GError **error)
{
    g_autoptr(GError) flaw = NULL;
    g_autoptr(cJSON) task = json_file_parse(content, name, &flaw);
    if (task)
        return g_steal_pointer(&task);

    const char *const *needed =
        of_model ? WORDS("\"model\"") : WORDS("\"formula\"", "\"predicates\"");
    const char *text = g_bytes_get_size(content) ? g_bytes_get_data(content, NULL) : "";
    const char *start = find_key(pass_space(text), WORDS("\"tests\""));
    const char *end = find_key(start, needed);
    if (*start && flaw->code == FAULT_INPUT && strlen(text) == g_bytes_get_size(content))
        task = parse_text(g_string_append(g_string_new_len(text, start - text), *end ? end : "}"),
                          name, NULL);
    if (!json_get(task, of_model ? "model" : "formula") || json_get(task, "tests") ||
        (!of_model && !json_get(task, "predicates"))) {
        g_propagate_error(error, g_steal_pointer(&flaw));
        return NULL;
    }
    cJSON *tests = json_set_array(task, "tests");
    if (add_tests(text, start, end, name, tests) == 0)
        cJSON_AddItemToArray(tests, cJSON_CreateRaw(flaw->message));
    return g_steal_pointer(&task);
}
