/* One pass over a copy of the text blanks out what people add to JSON and refuses what cJSON
 * would misread. Offsets do not move, so cJSON's error position is still the user's. */
#include "spind/json_file.h"

#include "spind/fault.h"
#include "spind/text.h"

#include <string.h>

/* Objects with more keys than this are searched for duplicates through a hash table. */
#define FEW_KEYS 8

typedef struct {
    const char *name;
    const char *original;
    char *text;
} Scan;

static bool refuse(const Scan *scan, const char *at, Fault code, const char *cause, GError **error)
{
    size_t offset = at - scan->text;
    const char *newline = memrchr(scan->original, '\n', offset);
    const char *line = newline ? newline + 1 : scan->original;
    return fault_at(error, code, scan->name, text_line_at(scan->original, offset),
                    g_utf8_strlen(line, scan->original + offset - line) + 1, "%s", cause);
}

/* JSON reads \/ as /, which would turn a formula's "or" into a division. */
static bool check_formula(const Scan *scan, const char *key, char *start, char *end, GError **error)
{
    if (!key || !(g_str_has_prefix(key, "\"formula\"") || g_str_has_prefix(key, "\"assume\"")))
        return true;
    for (char *c = start; c < end; c += *c == '\\' ? 2 : 1)
        if (c[0] == '\\' && c[1] == '/')
            return refuse(scan, c, FAULT_INPUT,
                          "in JSON, \\/ means /; write || or \\\\/ for \"or\", and / to divide",
                          error);
    return true;
}

/* Moves *at from an opening quote to its closing one. */
static bool pass_string(const Scan *scan, char **at, GError **error)
{
    char *c = *at + 1;
    for (; *c != '"'; c++) {
        if (!*c)
            return refuse(scan, *at, FAULT_INPUT, "this string has no closing quote", error);
        if (*c != '\\')
            continue;
        c++;
        if (!*c || !strchr("\"\\/bfnrtu", *c))
            return refuse(scan, c - 1, FAULT_INPUT, "a backslash in JSON must be written \\\\",
                          error);
        if (*c == 'u' && (strspn(c + 1, "0123456789abcdefABCDEF") < 4 || !strncmp(c, "u0000", 5)))
            return refuse(scan, c - 1, FAULT_INPUT,
                          "\\u needs four hexadecimal digits, other than 0000", error);
    }
    *at = c;
    return true;
}

/* The length of the comment or unusual space at `at`, or 0. */
static size_t filler_length(const char *at)
{
    if (at[0] == '/' && at[1] == '/')
        return strcspn(at, "\r\n");
    if (at[0] == '/' && at[1] == '*') {
        const char *end = strstr(at + 2, "*/");
        return end ? end + 2 - at : 0;
    }
    gunichar c = g_utf8_get_char(at);
    bool blank = c == 0xFEFF || c == 0x200B || g_unichar_isspace(c);
    return blank ? g_utf8_next_char(at) - at : 0;
}

static const char *stray_cause(const char *at)
{
    gunichar c = g_utf8_get_char(at);
    if (c == '\'' || c == 0xAB || c == 0xBB || (c >= 0x2018 && c <= 0x201F))
        return "JSON needs straight double quotes (\"), not single or typographic ones";
    if (!g_ascii_strncasecmp(at, "true", 4) || !g_ascii_strncasecmp(at, "false", 5))
        return "a comma is missing, or true or false is not in lower case";
    if (c == '`')
        return "the ``` lines around pasted code are no part of JSON; remove them";
    if (g_str_has_prefix(at, "\\rtf"))
        return "this is rich text; save the file as plain text";
    if (c >= 0x80 && !g_unichar_isalnum(c))
        return "this sign is no part of JSON; retype it in plain ASCII";
    if (!c)
        return "the JSON ends too early; a closing bracket is missing";
    return "not valid JSON; look for a missing comma, colon, quote or bracket here";
}

static bool clean(const Scan *scan, GError **error)
{
    char *comma = NULL;        /* the last token, if it is a comma after a value */
    const char *string = NULL; /* the last one */
    char last = '\0';
    int depth = 0, values = 0;
    for (char *at = scan->text; *at; at++) {
        if ((guchar)*at <= ' ')
            continue;
        if (*at == '/' || (guchar)*at >= 0x80) {
            size_t length = filler_length(at);
            if (!length)
                return refuse(scan, at, FAULT_INPUT, stray_cause(at), error);
            memset(at, ' ', length);
            at += length - 1;
            continue;
        }
        if (*at == '"') {
            char *start = at;
            if (!pass_string(scan, &at, error) ||
                !check_formula(scan, last == ':' ? string : NULL, start, at, error))
                return false;
            string = start;
        } else if (*at == '\'' || *at == '`' || *at == '\\') {
            return refuse(scan, at, FAULT_INPUT, stray_cause(at), error);
        }
        bool opens = *at == '{' || *at == '[', closes = *at == '}' || *at == ']';
        depth += opens - closes;
        values += opens || *at == ',';
        if (depth > JSON_FILE_MAX_DEPTH)
            return refuse(scan, at, FAULT_LIMIT,
                          "nested deeper than the limit of " G_STRINGIFY(JSON_FILE_MAX_DEPTH),
                          error);
        if (values > JSON_FILE_MAX_VALUES)
            return refuse(scan, at, FAULT_LIMIT,
                          "more values than the limit of " G_STRINGIFY(JSON_FILE_MAX_VALUES),
                          error);
        if (closes && comma)
            *comma = ' ';
        comma = *at == ',' && last != '[' && last != '{' ? at : NULL;
        last = *at;
    }
    return last || fault_in(error, FAULT_INPUT, scan->name, "the file is empty");
}

static const char *repeated_key(const cJSON *object)
{
    if (cJSON_GetArraySize(object) <= FEW_KEYS) {
        json_each (member, object)
            if (json_get(object, member->string) != member)
                return member->string;
        return NULL;
    }
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    json_each (member, object)
        if (!g_hash_table_add(seen, member->string))
            return member->string;
    return NULL;
}

/* The JSON path of the first duplicate key below `value`, or NULL. */
static char *find_duplicate(const cJSON *value)
{
    const char *key = cJSON_IsObject(value) ? repeated_key(value) : NULL;
    if (key)
        return g_strconcat(".", key, NULL);
    int index = 0;
    json_each (child, value) {
        g_autofree char *rest = child->child ? find_duplicate(child) : NULL;
        if (rest)
            return child->string ? g_strconcat(".", child->string, rest, NULL)
                                 : g_strdup_printf("[%d]%s", index, rest);
        index++;
    }
    return NULL;
}

static bool check_whole(const Scan *scan, const cJSON *root, const char *end, GError **error)
{
    if (!root)
        return refuse(scan, end, FAULT_INPUT, stray_cause(end), error);
    while (*end && (guchar)*end <= ' ')
        end++;
    if (*end)
        return refuse(scan, end, FAULT_INPUT, "trailing text after the end of the JSON", error);
    if (!cJSON_IsObject(root))
        return fault_in(error, FAULT_INPUT, scan->name,
                        "the file must hold one JSON object, { ... }");
    g_autofree char *path = find_duplicate(root);
    if (!path)
        return true;
    g_autofree char *shown = text_excerpt(path + 1, 200);
    fault(error, FAULT_INPUT, "duplicate key");
    fault_nest(error, scan->name, shown);
    return false;
}

cJSON *json_file_parse(GBytes *content, const char *name, GError **error)
{
    if (!text_check_utf8(content, name, error))
        return NULL;
    size_t size;
    const char *original = g_bytes_get_data(content, &size);
    g_autofree char *text = g_strndup(size ? original : "", size);
    Scan scan = {name, original, text};
    if (!clean(&scan, error))
        return NULL;
    const char *end = text;
    g_autoptr(cJSON) root = cJSON_ParseWithLengthOpts(text, size + 1, &end, false);
    return check_whole(&scan, root, end, error) ? g_steal_pointer(&root) : NULL;
}
