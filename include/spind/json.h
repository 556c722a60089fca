/* Short, case-sensitive access to cJSON values. Getters accept NULL and wrong types. */
#pragma once

#include <cjson/cJSON.h>
#include <glib.h>
#include <stdbool.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

/* NOLINTNEXTLINE(bugprone-macro-parentheses): `item` is being declared */
#define json_each(item, parent) for (cJSON *item = json_first(parent); item; item = item->next)

cJSON *json_first(const cJSON *parent);
cJSON *json_get(const cJSON *object, const char *key);
const char *json_text(const cJSON *object, const char *key); /* NULL unless a string */
const char *json_text_or_empty(const cJSON *object, const char *key);
bool json_is(const cJSON *object, const char *key, const char *text);
bool json_flag(const cJSON *object, const char *key);
double json_number(const cJSON *object, const char *key, double otherwise);
gint64 json_int(const cJSON *object, const char *key, gint64 otherwise);

/* Setters replace the key's old value, so they take time in proportion to the object's keys.
 * NULL becomes null, and text is made valid UTF-8. */
cJSON *json_set(cJSON *object, const char *key, cJSON *taken);
void json_set_copy(cJSON *object, const char *key, const cJSON *value);
void json_set_text(cJSON *object, const char *key, const char *text);
void json_set_flag(cJSON *object, const char *key, bool flag);
void json_set_number(cJSON *object, const char *key, double number);
cJSON *json_set_array(cJSON *object, const char *key);
cJSON *json_set_object(cJSON *object, const char *key);
/* Sets `kind` and `detail`. */
void json_set_fault(cJSON *object, const GError *error);
/* The reverse: fills *error from `kind` and `detail`, and returns false. */
bool json_to_fault(const cJSON *object, GError **error);

cJSON *json_append_object(cJSON *array);
void json_append_text(cJSON *array, const char *text);
/* Empties the array `from`, which may be NULL, onto the end of `to`. */
void json_move_items(cJSON *from, cJSON *to);

/* One line; free it with g_free. NULL for NULL. */
char *json_print(const cJSON *value);
