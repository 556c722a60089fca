/* Comparing all pairs would take quadratic time. Instead, in each round every student draws a few
 * of their features by MinHash, and those who draw the same ones meet. Two who reach the least
 * share meet in about one round of six, whatever the size of the class. */
#include "grading/similar.h"

#include <math.h>
#include <string.h>

#define LEAST_SHARE 0.7
#define LEAST_FEATURES 12 /* that two have in common: fewer can be chance */
#define ROUNDS 64
#define SAMPLE 3
#define NEIGHBOURS 8 /* among those with the same sample, each meets only the next few */
#define CANDIDATES 5 /* of each student, which are then compared in full */

typedef struct {
    const cJSON *print;
    GHashTable *features; /* the uncommon ones */
    GHashTable *votes;    /* later student + 1 -> the rounds in which they met */
} Student;

typedef struct {
    int first, second, shared;
    double share;
} Pair;

static void *key_of(const cJSON *hash)
{
    return GUINT_TO_POINTER((guint32)hash->valuedouble);
}

static void count_up(GHashTable *counts, void *key)
{
    int count = GPOINTER_TO_INT(g_hash_table_lookup(counts, key));
    g_hash_table_insert(counts, key, GINT_TO_POINTER(count + 1));
}

static void keep_uncommon(Student *students, int count)
{
    g_autoptr(GHashTable) holders = g_hash_table_new(NULL, NULL);
    for (int i = 0; i < count; i++)
        for (const cJSON *hash = json_first(students[i].print); hash && hash->next;
             hash = hash->next->next)
            if (g_hash_table_add(students[i].features, key_of(hash)))
                count_up(holders, key_of(hash));
    for (int i = 0; i < count; i++) {
        GHashTableIter each;
        void *feature;
        g_hash_table_iter_init(&each, students[i].features);
        while (g_hash_table_iter_next(&each, &feature, NULL)) {
            int held = GPOINTER_TO_INT(g_hash_table_lookup(holders, feature));
            if (held > 2 && 2 * held > count)
                g_hash_table_iter_remove(&each);
        }
    }
}

static guint64 scramble(guint64 value)
{
    value = (value ^ value >> 31) * 0x9E3779B97F4A7C15U;
    return (value ^ value >> 29) * 0xD6E8FEB86659FD93U;
}

/* The student's first feature under each of a round's random orders. */
static void *draw_sample(const Student *student, guint64 turn)
{
    guint64 least[SAMPLE], sample = 0;
    memset(least, 0xFF, sizeof least);
    GHashTableIter each;
    void *feature;
    g_hash_table_iter_init(&each, student->features);
    while (g_hash_table_iter_next(&each, &feature, NULL))
        for (int i = 0; i < SAMPLE; i++)
            least[i] =
                MIN(least[i], scramble((turn * SAMPLE + i) << 32 | GPOINTER_TO_UINT(feature)));
    for (int i = 0; i < SAMPLE; i++)
        sample = scramble(sample ^ least[i]);
    return GSIZE_TO_POINTER(sample);
}

static void hold_round(Student *students, int count, int turn)
{
    g_autoptr(GHashTable) latest = g_hash_table_new(NULL, NULL); /* sample -> student + 1 */
    g_autofree int *earlier = g_new(int, count + 1);             /* with the same one, or -1 */
    for (int i = 0; i < count; i++) {
        if (g_hash_table_size(students[i].features) < LEAST_FEATURES)
            continue;
        void *sample = draw_sample(&students[i], turn);
        earlier[i] = GPOINTER_TO_INT(g_hash_table_lookup(latest, sample)) - 1;
        g_hash_table_insert(latest, sample, GINT_TO_POINTER(i + 1));
        for (int j = earlier[i], met = 0; j >= 0 && met < NEIGHBOURS; j = earlier[j], met++)
            count_up(students[j].votes, GINT_TO_POINTER(i + 1));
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
    keep_uncommon(students, count);
    for (int turn = 0; turn < ROUNDS; turn++)
        hold_round(students, count, turn);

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
