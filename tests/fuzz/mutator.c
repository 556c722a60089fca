/* Changing bytes mostly gives broken JSON, so half of the changes to JSON replace a whole value. */
#include "targets.h"

#include "spind/json.h"

#include <string.h>

/* libFuzzer's own way; absent where inputs are only replayed. */
__attribute__((weak)) size_t LLVMFuzzerMutate(guint8 *data, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(guint8 *data, size_t size, size_t room, unsigned seed);

#define ODD_VALUES                                                                                 \
    "[null, true, false, 0, 1, -1, 0.5, 3e9, -3e9, 9e14, -9e14, 1e300, \"\", \"a\", \"..\", "      \
    "\"\\u001b\\n€\", [], {}]"

typedef struct {
    cJSON *parent, *value;
} Member;

static void list_members(cJSON *parent, GArray *members)
{
    json_each (value, parent) {
        g_array_append_val(members, ((Member){parent, value}));
        list_members(value, members);
    }
}

static Member any_member(GRand *random, cJSON *json)
{
    g_autoptr(GArray) members = g_array_new(false, false, sizeof(Member));
    list_members(json, members);
    return g_array_index(members, Member, g_rand_int_range(random, 0, members->len));
}

/* Removes, repeats or replaces one value. */
static void change_value(GRand *random, cJSON *json)
{
    g_autoptr(cJSON) odd = cJSON_Parse(ODD_VALUES);
    Member member = any_member(random, json);
    int way = g_rand_int_range(random, 0, 5);
    if (way > 0) {
        cJSON *source = way == 1 ? member.value : any_member(random, way == 2 ? json : odd).value;
        cJSON *copy = cJSON_Duplicate(source, true);
        if (member.value->string)
            cJSON_AddItemToObject(member.parent, member.value->string, copy);
        else
            cJSON_AddItemToArray(member.parent, copy);
    }
    if (way != 1)
        cJSON_Delete(cJSON_DetachItemViaPointer(member.parent, member.value));
}

size_t LLVMFuzzerCustomMutator(guint8 *data, size_t size, size_t room, unsigned seed)
{
    const char *start = (const char *)data, *rest = start;
    g_autoptr(cJSON) json = seed % 2 ? cJSON_ParseWithLengthOpts(start, size, &rest, false) : NULL;
    if (!json_first(json))
        return LLVMFuzzerMutate(data, size, room);
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    change_value(random, json);
    g_autofree char *text = json_print(json);
    size_t length = strlen(text), kept = start + size - rest;
    if (length + kept > room)
        return size;
    memmove(data + length, rest, kept);
    memcpy(data, text, length); /* NOLINT(bugprone-not-null-terminated-result): it is no string */
    return length + kept;
}
