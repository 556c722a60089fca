#include "checkers/tla/parts.h"

#include <string.h>

#define SHORT_VALUE 24 /* a set or sequence up to this length is clearest whole */
#define DEEPEST 12

typedef enum { ATOM, RECORD, FUNCTION, SEQUENCE, SET } Shape;

static const struct {
    const char *opening, *closing, *separator, *arrow;
} SHAPES[] = {
    [RECORD] = {"[", "]", ",", "|->"},
    [FUNCTION] = {"(", ")", "@@", ":>"},
    [SEQUENCE] = {"<<", ">>", ",", NULL},
    [SET] = {"{", "}", ",", NULL},
};

typedef struct {
    Shape shape;
    GPtrArray *keys, *members; /* keys as in an index: "card", 2; a set's are its members */
    GHashTable *by_key;
} Value;

static bool starts(const char *at, const char *prefix)
{
    return strncmp(at, prefix, strlen(prefix)) == 0;
}

/* The first `sign` outside brackets and strings, or `end`. */
static const char *find_outside(const char *at, const char *end, const char *sign)
{
    for (int depth = 0; at < end && (depth > 0 || !starts(at, sign)); at++) {
        if (*at == '"') {
            for (at++; at < end && *at != '"'; at++)
                at += *at == '\\';
        } else if (starts(at, "<<") || starts(at, ">>")) {
            depth += *at++ == '<' ? 1 : -1;
        } else {
            depth += !!strchr("([{", *at) - !!strchr(")]}", *at);
        }
    }
    return MIN(at, end);
}

static char *stripped(const char *start, const char *end)
{
    return g_strstrip(g_strndup(start, end - start));
}

static void add_member(Value *value, const char *start, const char *end)
{
    const char *sign = SHAPES[value->shape].arrow;
    const char *arrow = sign ? find_outside(start, end, sign) : end;
    g_autofree char *first = stripped(start, arrow);
    char *member = arrow < end ? stripped(arrow + strlen(sign), end) : g_strdup(first);
    char *key = value->shape == SEQUENCE ? g_strdup_printf("%u", value->keys->len + 1)
                : value->shape == RECORD ? g_strdup_printf("\"%s\"", first)
                                         : g_strdup(first);
    g_ptr_array_add(value->keys, key);
    g_ptr_array_add(value->members, member);
    g_hash_table_insert(value->by_key, key, member);
}

static Value read_value(const char *text)
{
    Value value = {SET, g_ptr_array_new_with_free_func(g_free),
                   g_ptr_array_new_with_free_func(g_free),
                   g_hash_table_new(g_str_hash, g_str_equal)};
    while (value.shape != ATOM && !(starts(text, SHAPES[value.shape].opening) &&
                                    g_str_has_suffix(text, SHAPES[value.shape].closing)))
        value.shape--;
    if (value.shape == ATOM)
        return value;
    size_t bracket = strlen(SHAPES[value.shape].opening);
    const char *separator = SHAPES[value.shape].separator, *end = text + strlen(text) - bracket;
    for (const char *at = text + bracket; at + strspn(at, " ") < end;) {
        const char *next = find_outside(at, end, separator);
        add_member(&value, at, next);
        at = MIN(next + strlen(separator), end);
    }
    return value;
}

static void value_clear(Value *value)
{
    g_hash_table_unref(value->by_key);
    g_ptr_array_unref(value->keys);
    g_ptr_array_unref(value->members);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Value, value_clear)

/* Appends " SIGN {members of `set` that `other` lacks}", if there are any. */
static void add_difference(GString *text, const char *sign, const Value *set, const Value *other)
{
    bool any = false;
    for (guint i = 0; i < set->keys->len; i++)
        if (!g_hash_table_contains(other->by_key, set->keys->pdata[i])) {
            g_string_append_printf(text, "%s%s", any ? ", " : sign, (char *)set->keys->pdata[i]);
            any = true;
        }
    g_string_append(text, any ? "}" : "");
}

static char *set_change(const Value *old, const Value *new)
{
    g_autoptr(GString) gained = g_string_new(NULL), lost = g_string_new(NULL);
    add_difference(gained, " \\cup {", new, old);
    add_difference(lost, " \\ {", old, new);
    return g_strdup_printf(gained->len && lost->len ? "(@%s)%s" : "@%s%s", lost->str, gained->str);
}

/* Whether `new` starts with all of `old` from its member `from` on. */
static bool continues(const Value *old, guint from, const Value *new)
{
    for (guint i = from; i < old->members->len; i++)
        if (strcmp(old->members->pdata[i], new->members->pdata[i - from]) != 0)
            return false;
    return true;
}

static char *queue_change(const Value *old, const Value *new)
{
    guint length = new->members->len;
    if (length == old->members->len + 1 && continues(old, 0, new))
        return g_strdup_printf("Append(@, %s)", (char *)new->members->pdata[length - 1]);
    return length + 1 == old->members->len && continues(old, 1, new) ? g_strdup("Tail(@)") : NULL;
}

/* Whether naming the changed members says all, and in less room. */
static bool is_worth_splitting(const Value *old, const Value *new)
{
    if (new->shape == ATOM || new->shape == SET || old->shape != new->shape ||
        (new->shape == SEQUENCE && old->keys->len != new->keys->len))
        return false;
    guint same = 0;
    for (guint i = 0; i < old->keys->len; i++) {
        const char *member = g_hash_table_lookup(new->by_key, old->keys->pdata[i]);
        if (!member)
            return false;
        same += strcmp(member, old->members->pdata[i]) == 0;
    }
    return new->keys->len == 1 || same * 2 >= new->keys->len;
}

static void add_parts(cJSON *into, const char *name, const char *before, const char *after,
                      int depth)
{
    if (before && strcmp(before, after) == 0)
        return;
    bool comparable = before && depth < DEEPEST;
    g_auto(Value) old = read_value(comparable ? before : ""),
                  new = read_value(comparable ? after : "");
    if (is_worth_splitting(&old, &new)) {
        for (guint i = 0; i < new.keys->len; i++) {
            g_autofree char *part = g_strdup_printf("%s[%s]", name, (char *)new.keys->pdata[i]);
            add_parts(into, part, g_hash_table_lookup(old.by_key, new.keys->pdata[i]),
                      new.members->pdata[i], depth + 1);
        }
        return;
    }
    bool long_alike = old.shape == new.shape &&strlen(after) > SHORT_VALUE;
    g_autofree char *change = long_alike && new.shape == SET       ? set_change(&old, &new)
                              : long_alike &&new.shape == SEQUENCE ? queue_change(&old, &new)
                                                                   : NULL;
    cJSON_AddStringToObject(into, name, change && strlen(change) < strlen(after) ? change : after);
}

void tla_parts_changed(cJSON *into, const char *name, const char *before, const char *after)
{
    add_parts(into, name, before, after, 0);
}
