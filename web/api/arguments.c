#include "api/arguments.h"

#include <string.h>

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
    const char *suffix;
    cJSON_bool (*fits)(const cJSON *value);
    const char *what;
} Type;

static const Type TYPES[] = {
    {"", cJSON_IsString, "a text"},
    {":texts", is_texts, "a list of texts"},
    {":number", cJSON_IsNumber, "a number"},
    {":whole", is_whole, "a whole number"},
    {":flag", cJSON_IsBool, "true or false"},
    {":files", cJSON_IsObject, "an object of paths and texts, such as " FILES_EXAMPLE},
    {":defines", is_defines, "a list such as [\"N=2,3\"], or an object such as {\"N\": [2, 3]}"},
};

static char **declarations_of(const Route *route, const char *of_uploads)
{
    g_autofree char *all = g_strconcat(route->upload ? of_uploads : "", route->takes, NULL);
    return g_strsplit(g_strstrip(all), " ", -1);
}

/* NULL if none of them declares the key. */
static const Type *type_of(const char *key, char **declarations)
{
    for (; !strchr(key, ':') && *declarations; declarations++)
        for (size_t i = 0; g_str_has_prefix(*declarations, key) && i < G_N_ELEMENTS(TYPES); i++)
            if (g_str_equal(*declarations + strlen(key), TYPES[i].suffix))
                return &TYPES[i];
    return NULL;
}

char **arguments_of(const Route *route)
{
    char **names = declarations_of(route, "files ");
    for (char **name = names; *name; name++)
        g_strdelimit(*name, ":", '\0');
    return names;
}

static bool refuse_unknown(const Route *route, const char *key, GError **error)
{
    g_auto(GStrv) known = arguments_of(route);
    g_autofree char *list = g_strjoinv(", ", known);
    return fault(error, FAULT_INPUT, "\"%s\" means nothing here; this route takes %s", key,
                 *list ? list : "nothing");
}

bool arguments_check(const Route *route, const cJSON *args, GError **error)
{
    g_auto(GStrv) declarations = declarations_of(route, "files:files attached:texts ");
    if (!cJSON_IsObject(args))
        return fault(error, FAULT_INPUT, "the request must be a JSON object");
    json_each (value, args) {
        const Type *type = type_of(value->string, declarations);
        if (!type)
            return refuse_unknown(route, value->string, error);
        if (!cJSON_IsNull(value) && !type->fits(value))
            return fault(error, FAULT_INPUT, "\"%s\" must be %s", value->string, type->what);
    }
    return true;
}
