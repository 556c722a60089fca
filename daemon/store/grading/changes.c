#include "store/grading/changes.h"

#include "spind/text.h"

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

#define WAS(column)                                                                                \
    "(SELECT " column                                                                              \
    " FROM scores WHERE run_id = ?1 AND student = earlier.position AND exercise = was_at)"
#define IS(column)                                                                                 \
    "(SELECT " column                                                                              \
    " FROM scores WHERE run_id = ?2 AND student = s.position AND exercise = is_at)"

static bool differ(const cJSON *a, const cJSON *b, const char *key)
{
    const cJSON *first = json_get(a, key), *second = json_get(b, key);
    return (first || second) && !cJSON_Compare(first, second, true);
}

static void append_causes(GString *why, const cJSON *row)
{
    const cJSON *old = json_get(row, "old"), *new = json_get(row, "new");
    if (!cJSON_IsObject(old) || !cJSON_IsObject(new)) {
        g_string_append(why, cJSON_IsObject(old) ? "the exercise left the rubric"
                                                 : "the exercise is new");
        return;
    }
    if (json_flag(row, "answered_anew"))
        g_string_append(why, "the answer changed");
    for (size_t i = 0; i < G_N_ELEMENTS(CAUSES); i++)
        if (differ(old, new, CAUSES[i].key))
            g_string_append_printf(why, "%s%s", why->len ? ", " : "", CAUSES[i].reason);
    if (why->len)
        return;
    if (cJSON_IsNull(json_get(row, "before")))
        g_string_append_printf(why, "it was %s", json_text(row, "was"));
    else
        g_string_append(why, "the rubric's files or the options changed");
}

/* An exercise that only one of the two runs has counts as 0 in the other. */
/* clang-format off */
static const char SELECT_CHANGES[] =
    "WITH pairs AS MATERIALIZED (SELECT name,"
    "  max(iif(run_id = ?1, position, NULL)) AS was_at,"
    "  max(iif(run_id = ?2, position, NULL)) AS is_at,"
    "  max(iif(run_id = ?1, description, NULL)) AS old,"
    "  max(iif(run_id = ?2, description, NULL)) AS new"
    "  FROM exercises WHERE run_id IN (?1, ?2) AND description NOTNULL GROUP BY name)"
    " SELECT * FROM (SELECT s.student, s.position, is_at, name AS task,"
    "  iif(was_at ISNULL, 0, " WAS("score") ") AS before,"
    "  iif(is_at ISNULL, 0, " IS("score") ") AS after,"
    "  " WAS("problem") " AS was, " IS("detail") " AS detail,"
    "  " WAS("digest") " IS NOT " IS("digest") " AS \"answered_anew:flag\","
    "  old AS \"old:json\", new AS \"new:json\""
    "  FROM graded_students AS s"
    "  CROSS JOIN graded_students AS earlier ON earlier.run_id = ?1 AND earlier.student = s.student"
    "  CROSS JOIN pairs WHERE s.run_id = ?2 AND ifnull(s.student = ?3, 1)"
    "  AND EXISTS (SELECT 1 FROM pairs WHERE is_at NOTNULL))"
    " WHERE before IS NOT after ORDER BY position, is_at NULLS LAST";
/* clang-format on */

cJSON *changes_since(Db *db, gint64 previous, gint64 run, const char *student)
{
    g_autoptr(cJSON) rows = db_rows(db, SELECT_CHANGES, INT(previous), INT(run), TEXT(student));
    cJSON *changes = cJSON_CreateArray();
    json_each (row, rows) {
        g_autoptr(GString) why = g_string_new(NULL);
        append_causes(why, row);
        if (json_text(row, "detail"))
            g_string_append_printf(why, "; now: %s", json_text(row, "detail"));
        cJSON *change = json_append_object(changes);
        for (const char *const *key = WORDS("student", "task", "before", "after"); *key; key++)
            json_set_copy(change, *key, json_get(row, *key));
        json_set_text(change, "why", why->str);
    }
    return changes;
}
