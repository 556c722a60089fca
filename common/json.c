#include "spind/json.h"

#include "spind/fault.h"

/* Doubles hold every integer up to here, and cJSON prints them whole. */
#define LARGEST_INT 1e15

cJSON *json_first(const cJSON *parent)
{
    return parent ? parent->child : NULL;
}

cJSON *json_get(const cJSON *object, const char *key)
{
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

const char *json_text(const cJSON *object, const char *key)
{
    return cJSON_GetStringValue(json_get(object, key));
}

const char *json_text_or_empty(const cJSON *object, const char *key)
{
    const char *text = json_text(object, key);
    return text ? text : "";
}

bool json_is(const cJSON *object, const char *key, const char *text)
{
    return g_strcmp0(json_text(object, key), text) == 0;
}

bool json_flag(const cJSON *object, const char *key)
{
    return cJSON_IsTrue(json_get(object, key));
}

double json_number(const cJSON *object, const char *key, double otherwise)
{
    const cJSON *value = json_get(object, key);
    return value && cJSON_IsNumber(value) ? value->valuedouble : otherwise;
}

gint64 json_int(const cJSON *object, const char *key, gint64 otherwise)
{
    double number = json_number(object, key, LARGEST_INT);
    return number > -LARGEST_INT && number < LARGEST_INT ? (gint64)number : otherwise;
}

cJSON *json_set(cJSON *object, const char *key, cJSON *taken)
{
    cJSON *value = taken ? taken : cJSON_CreateNull();
    cJSON_DeleteItemFromObjectCaseSensitive(object, key);
    cJSON_AddItemToObject(object, key, value);
    return value;
}

void json_set_copy(cJSON *object, const char *key, const cJSON *value)
{
    json_set(object, key, cJSON_Duplicate(value, true));
}

static cJSON *new_text(const char *text)
{
    if (!text)
        return cJSON_CreateNull();
    g_autofree char *mended = g_utf8_validate(text, -1, NULL) ? NULL : g_utf8_make_valid(text, -1);
    return cJSON_CreateString(mended ? mended : text);
}

void json_set_text(cJSON *object, const char *key, const char *text)
{
    json_set(object, key, new_text(text));
}

void json_set_flag(cJSON *object, const char *key, bool flag)
{
    json_set(object, key, cJSON_CreateBool(flag));
}

void json_set_number(cJSON *object, const char *key, double number)
{
    json_set(object, key, cJSON_CreateNumber(number));
}

cJSON *json_set_array(cJSON *object, const char *key)
{
    return json_set(object, key, cJSON_CreateArray());
}

cJSON *json_set_object(cJSON *object, const char *key)
{
    return json_set(object, key, cJSON_CreateObject());
}

void json_set_fault(cJSON *object, const GError *error)
{
    json_set_text(object, "kind", fault_name(error));
    json_set_text(object, "detail", error->message);
    if (fault_code(error) == FAULT_MISSING)
        json_set_flag(object, "missing", true);
}

bool json_to_fault(const cJSON *object, GError **error)
{
    const char *detail = json_text(object, "detail");
    return fault(error,
                 json_flag(object, "missing") ? FAULT_MISSING
                                              : fault_from_name(json_text(object, "kind")),
                 "%s", detail ? detail : "no reason was given");
}

cJSON *json_append_object(cJSON *array)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(array, object);
    return object;
}

void json_append_text(cJSON *array, const char *text)
{
    cJSON_AddItemToArray(array, new_text(text));
}

void json_move_items(cJSON *from, cJSON *to)
{
    while (json_first(from))
        cJSON_AddItemToArray(to, cJSON_DetachItemFromArray(from, 0));
}

char *json_print(const cJSON *value)
{
    return value ? cJSON_PrintUnformatted(value) : NULL;
}
