#include "grading/similar.h"

#include <math.h>

#define LEAST_SHARE 0.7
#define LEAST_FEATURES 12 /* that two have in common: fewer can be chance */
#define NEIGHBOURS 8      /* among those who have a feature, each meets only the next few */
#define CANDIDATES 5      /* of each student, which are then compared in full */

typedef struct {
    const cJSON *print;
    GHashTable *features; /* the uncommon ones */
    GHashTable *votes;    /* later student + 1 -> the features that they were seen to share */
} Student;

typedef struct {
    int first, second, shared;
    double share;
} Pair;

static void *key_of(const cJSON *hash)
{
    return GUINT_TO_POINTER((guint32)hash->valuedouble);
}

static GHashTable *index_features(const Student *students, int count)
{
    GHashTable *holders = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    for (int i = 0; i < count; i++)
        for (const cJSON *hash = json_first(students[i].print); hash && hash->next;
             hash = hash->next->next) {
            GArray *list = g_hash_table_lookup(holders, key_of(hash));
            if (!list)
                g_hash_table_insert(holders, key_of(hash),
                                    list = g_array_new(false, false, sizeof(int)));
            if (!list->len || g_array_index(list, int, list->len - 1) != i)
                g_array_append_val(list, i);
        }
    return holders;
}

static void deal_out(Student *students, int count, GHashTable *holders)
{
    GHashTableIter each;
    void *feature, *value;
    for (g_hash_table_iter_init(&each, holders); g_hash_table_iter_next(&each, &feature, &value);) {
        const GArray *list = value;
        if (list->len > 2 && 2 * (int)list->len > count)
            continue;
        for (guint i = 0; i < list->len; i++) {
            Student *student = &students[g_array_index(list, int, i)];
            g_hash_table_add(student->features, feature);
            for (guint j = i + 1; j < MIN(list->len, i + 1 + NEIGHBOURS); j++) {
                void *other = GINT_TO_POINTER(g_array_index(list, int, j) + 1);
                int votes = GPOINTER_TO_INT(g_hash_table_lookup(student->votes, other));
                g_hash_table_insert(student->votes, other, GINT_TO_POINTER(votes + 1));
            }
        }
    }
}

static int most_shared_first(const void *a, const void *b)
{
    const Pair *first = a, *second = b;
    return first->shared != second->shared ? second->shared - first->shared
                                           : first->second - second->second;
}

static int most_alike_first(const void *a, const void *b)
{
    const Pair *first = a, *second = b;
    return (first->share < second->share) - (first->share > second->share);
}

static void measure(const Student *students, Pair *pair)
{
    GHashTable *own = students[pair->first].features, *other = students[pair->second].features;
    GHashTableIter each;
    void *feature;
    pair->shared = 0;
    for (g_hash_table_iter_init(&each, own); g_hash_table_iter_next(&each, &feature, NULL);)
        pair->shared += g_hash_table_contains(other, feature);
    pair->share = 2.0 * pair->shared / (g_hash_table_size(own) + g_hash_table_size(other));
}

static void find_pairs(const Student *students, int first, GArray *pairs)
{
    g_autoptr(GArray) candidates = g_array_new(false, false, sizeof(Pair));
    GHashTableIter each;
    void *other, *votes;
    for (g_hash_table_iter_init(&each, students[first].votes);
         g_hash_table_iter_next(&each, &other, &votes);)
        g_array_append_val(candidates,
                           ((Pair){first, GPOINTER_TO_INT(other) - 1, GPOINTER_TO_INT(votes), 0}));
    g_array_sort(candidates, most_shared_first);
    for (guint i = 0; i < MIN(candidates->len, CANDIDATES); i++) {
        Pair *pair = &g_array_index(candidates, Pair, i);
        measure(students, pair);
        if (pair->shared >= LEAST_FEATURES && pair->share >= LEAST_SHARE)
            g_array_append_val(pairs, *pair);
    }
}

static cJSON *shared_lines(const Student *student, const Student *other)
{
    cJSON *lines = cJSON_CreateArray();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (const cJSON *hash = json_first(student->print); hash && hash->next;
         hash = hash->next->next)
        if (hash->next->valueint && g_hash_table_contains(other->features, key_of(hash)) &&
            g_hash_table_add(seen, GINT_TO_POINTER(hash->next->valueint)))
            cJSON_AddItemToArray(lines, cJSON_CreateNumber(hash->next->valueint));
    return lines;
}

static void describe(const Student *students, const Pair *pair, cJSON *into)
{
    json_set_number(into, "first", pair->first);
    json_set_number(into, "second", pair->second);
    json_set_number(into, "share", round(pair->share * 100) / 100);
    cJSON *lines = json_set_array(into, "lines");
    cJSON_AddItemToArray(lines, shared_lines(&students[pair->first], &students[pair->second]));
    cJSON_AddItemToArray(lines, shared_lines(&students[pair->second], &students[pair->first]));
}

cJSON *similar_pairs(const cJSON *prints)
{
    int count = 0;
    g_autofree Student *students = g_new0(Student, cJSON_GetArraySize(prints) + 1);
    json_each (print, prints)
        students[count++] =
            (Student){print, g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)};
    g_autoptr(GHashTable) holders = index_features(students, count);
    deal_out(students, count, holders);

    g_autoptr(GArray) pairs = g_array_new(false, false, sizeof(Pair));
    for (int i = 0; i < count; i++)
        find_pairs(students, i, pairs);
    g_array_sort(pairs, most_alike_first);
    cJSON *list = cJSON_CreateArray();
    for (guint i = 0; i < pairs->len; i++)
        describe(students, &g_array_index(pairs, Pair, i), json_append_object(list));
    for (int i = 0; i < count; i++) {
        g_hash_table_unref(students[i].features);
        g_hash_table_unref(students[i].votes);
    }
    return list;
}
