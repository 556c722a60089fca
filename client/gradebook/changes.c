#include "gradebook/changes.h"

struct Changes {
    cJSON *list;
    GHashTable *students, *exercises; /* of the new gradebook, by name */
};

/* What an exercise's description can differ in. */
static const struct {
    const char *key, *reason;
} CAUSES[] = {
    {"kind", "the kind of exercise changed"},
    {"formula", "the reference changed"},
    {"assume", "the assumption changed"},
    {"points", "the points changed"},
    {"test_points", "the points for tests changed"},
    {"partial", "the partial credit changed"},
    {"digest", "the teacher's tests changed"},
};

static GHashTable *index_by(const cJSON *list, const char *key)
{
    GHashTable *index = g_hash_table_new(g_str_hash, g_str_equal);
    json_each (item, list)
        g_hash_table_insert(index, (char *)json_text(item, key), item);
    return index;
}

Changes *changes_begin(cJSON *book)
{
    Changes *changes = g_new(Changes, 1);
    *changes =
        (Changes){json_set_array(book, "changes"), index_by(json_get(book, "students"), "student"),
                  index_by(json_get(book, "exercises"), "task")};
    return changes;
}

void changes_free(Changes *changes)
{
    g_hash_table_unref(changes->students);
    g_hash_table_unref(changes->exercises);
    g_free(changes);
}

static bool differ(const cJSON *a, const cJSON *b, const char *key)
{
    const cJSON *first = json_get(a, key), *second = json_get(b, key);
    return (first || second) && !cJSON_Compare(first, second, true);
}

static void append_causes(GString *why, const cJSON *old_exercise, const cJSON *exercise,
                          const cJSON *before, const cJSON *after)
{
    if (!before || !after) {
        g_string_append(why, before ? "the exercise left the rubric" : "the exercise is new");
        return;
    }
    if (differ(before, after, "digest"))
        g_string_append(why, "the answer changed");
    for (size_t i = 0; i < G_N_ELEMENTS(CAUSES); i++)
        if (differ(old_exercise, exercise, CAUSES[i].key))
            g_string_append_printf(why, "%s%s", why->len ? ", " : "", CAUSES[i].reason);
    if (!why->len)
        g_string_append(why, json_is(before, "problem", "undecided")
                                 ? "it was undecided"
                                 : "the rubric's files or the options changed");
}

static void note(Changes *changes, const cJSON *student, GHashTable *old_exercises,
                 const cJSON *before, const cJSON *after)
{
    if (before && after ? !differ(before, after, "score")
                        : json_number(before ? before : after, "score", 1) == 0)
        return;
    const char *task = json_text(after ? after : before, "task");
    g_autoptr(GString) why = g_string_new(NULL);
    append_causes(why, g_hash_table_lookup(old_exercises, task),
                  g_hash_table_lookup(changes->exercises, task), before, after);
    if (json_text(after, "detail"))
        g_string_append_printf(why, "; now: %s", json_text(after, "detail"));
    cJSON *change = json_append_object(changes->list);
    json_set_copy(change, "student", json_get(student, "student"));
    json_set_text(change, "task", task);
    json_set(change, "before",
             before ? cJSON_Duplicate(json_get(before, "score"), false) : cJSON_CreateNumber(0));
    json_set(change, "after",
             after ? cJSON_Duplicate(json_get(after, "score"), false) : cJSON_CreateNumber(0));
    json_set_text(change, "why", why->str);
}

void changes_compare(Changes *changes, const cJSON *earlier)
{
    g_autoptr(GHashTable) old_exercises = index_by(json_get(earlier, "exercises"), "task");
    json_each (old, json_get(earlier, "students")) {
        const cJSON *student = g_hash_table_lookup(changes->students, json_text(old, "student"));
        if (!student)
            continue;
        g_autoptr(GHashTable) old_marks = index_by(json_get(old, "exercises"), "task");
        json_each (mark, json_get(student, "exercises"))
            note(changes, student, old_exercises,
                 g_hash_table_lookup(old_marks, json_text(mark, "task")), mark);
        json_each (mark, json_get(old, "exercises"))
            if (!g_hash_table_contains(changes->exercises, json_text(mark, "task")))
                note(changes, student, old_exercises, mark, NULL);
    }
}
