#include "api/arguments.h"

static cJSON_bool is_texts(const cJSON *value)
{
    json_each (item, value)
        if (!cJSON_IsString(item))
            return false;
    return cJSON_IsArray(value);
}

static cJSON_bool is_defines(const cJSON *value)
{
    return is_texts(value) || cJSON_IsObject(value);
}

static cJSON_bool is_whole(const cJSON *value)
{
    return cJSON_IsNumber(value) && value->valuedouble == value->valueint;
}

typedef struct {
    const char *keys[8];
    cJSON_bool (*fits)(const cJSON *value);
    const char *what;
} Type;

/* The last is that of all other keys. */
static const Type TYPES[] = {
    {{"files"}, cJSON_IsObject, "an object of paths and texts, such as " FILES_EXAMPLE},
    {{"defines"}, is_defines, "a list such as [\"N=2,3\"], or an object such as {\"N\": [2, 3]}"},
    {{"attached", "paths", "students"}, is_texts, "a list of texts"},
    {{"timeout", "late_penalty", "score"}, cJSON_IsNumber, "a number"},
    {{"depth", "shown", "at", "steps", "seed", "priority"}, is_whole, "a whole number"},
    {{"no_cache", "direct", "fair", "failed"}, cJSON_IsBool, "true or false"},
    {{"dry_run", "afresh", "latest", "sure"}, cJSON_IsBool, "true or false"},
    {{NULL}, cJSON_IsString, "a text"},
};

static const Type *type_of(const char *key)
{
    const Type *type = TYPES;
    while (*type->keys && !g_strv_contains(type->keys, key))
        type++;
    return type;
}

char **arguments_of(const Route *route)
{
    g_autofree char *all = g_strconcat(route->upload ? "files " : "", route->takes, NULL);
    return g_strsplit(g_strstrip(all), " ", -1);
}

static bool refuse_unknown(const char *key, char **known, GError **error)
{
    g_autofree char *list = g_strjoinv(", ", known);
    return fault(error, FAULT_INPUT, "\"%s\" means nothing here; this route takes %s", key,
                 *list ? list : "nothing");
}

bool arguments_check(const Route *route, const cJSON *args, GError **error)
{
    g_auto(GStrv) known = arguments_of(route);
    if (!cJSON_IsObject(args))
        return fault(error, FAULT_INPUT, "the request must be a JSON object");
    json_each (value, args) {
        const char *key = value->string;
        if (!g_strv_contains((const char *const *)known, key) &&
            !(route->upload && g_str_equal(key, "attached")))
            return refuse_unknown(key, known, error);
        const Type *type = type_of(key);
        if (route->method == POST && !cJSON_IsNull(value) && !type->fits(value))
            return fault(error, FAULT_INPUT, "\"%s\" must be %s", key, type->what);
    }
    return true;
}
