#include "report/html/pack.h"

#include "spind/text.h"

#include <math.h>
#include <string.h>

#define NO_KEYS (-1)

typedef struct {
    GString *out;
    GHashTable *strings; /* the caller's strings, to their index */
    GHashTable *others;  /* every other entry as written, to its index */
    GArray *stack;       /* the indices of the unfinished arrays and objects */
    GString *entry;
    int count;
} Packer;

static int find(GHashTable *table, const char *key)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(table, key)) - 1;
}

static int enter(Packer *packer, GHashTable *table, const char *key)
{
    g_string_append_c(packer->out, packer->count ? ',' : '[');
    g_hash_table_insert(table, (char *)key, GINT_TO_POINTER(++packer->count));
    return packer->count - 1;
}

static int pack_string(Packer *packer, const char *text)
{
    int index = find(packer->strings, text);
    if (index >= 0)
        return index;
    index = enter(packer, packer->strings, text);
    g_autofree char *printable = text_printable(text, true);
    g_autoptr(cJSON) string = cJSON_CreateStringReference(printable);
    g_autofree char *quoted = json_print(string);
    for (const char *at = quoted; *at; at++)
        if (*at == '<')
            g_string_append(packer->out, "\\u003c");
        else
            g_string_append_c(packer->out, *at);
    return index;
}

static int pack_literal(Packer *packer, const char *literal)
{
    int index = find(packer->others, literal);
    if (index >= 0)
        return index;
    index = enter(packer, packer->others, g_strdup(literal));
    g_string_append(packer->out, literal);
    return index;
}

/* printf would take most of the time of a large report. */
static void append_index(GString *text, int index)
{
    if (index >= 10)
        append_index(text, index / 10);
    g_string_append_c(text, '0' + index % 10);
}

static int pack_number(Packer *packer, double number)
{
    g_string_truncate(packer->entry, 0);
    if (!isfinite(number))
        g_string_append(packer->entry, "null");
    else if (number >= 0 && number < G_MAXINT && number == (int)number)
        append_index(packer->entry, (int)number);
    else
        g_string_append_printf(packer->entry, "%.15g", number);
    return pack_literal(packer, packer->entry->str);
}

/* Takes the items above `base` off the stack. */
static int pack_items(Packer *packer, int keys, guint base)
{
    GString *entry = g_string_assign(packer->entry, keys == NO_KEYS ? "[-1" : "[");
    if (keys != NO_KEYS)
        append_index(entry, keys);
    for (guint i = base; i < packer->stack->len; i++) {
        g_string_append_c(entry, ',');
        append_index(entry, g_array_index(packer->stack, int, i));
    }
    g_string_append_c(entry, ']');
    g_array_set_size(packer->stack, base);
    return pack_literal(packer, entry->str);
}

static void push(Packer *packer, int index)
{
    g_array_append_val(packer->stack, index);
}

static int pack_value(Packer *packer, const cJSON *value)
{
    if (cJSON_IsString(value))
        return pack_string(packer, value->valuestring);
    if (cJSON_IsNumber(value))
        return pack_number(packer, value->valuedouble);
    if (cJSON_IsBool(value))
        return pack_literal(packer, cJSON_IsTrue(value) ? "true" : "false");
    if (cJSON_IsNull(value))
        return pack_literal(packer, "null");
    guint base = packer->stack->len;
    int keys = NO_KEYS;
    if (cJSON_IsObject(value)) {
        json_each (item, value)
            push(packer, pack_string(packer, item->string));
        keys = pack_items(packer, NO_KEYS, base);
    }
    json_each (item, value)
        push(packer, pack_value(packer, item));
    return pack_items(packer, keys, base);
}

void pack_append(GString *out, const cJSON *value)
{
    g_autoptr(GHashTable) strings = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) others = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) stack = g_array_new(false, false, sizeof(int));
    g_autoptr(GString) entry = g_string_new(NULL);
    Packer packer = {out, strings, others, stack, entry, .count = 0};
    pack_value(&packer, value);
    g_string_append_c(out, ']');
}
