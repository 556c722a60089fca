#include "grading/disclosure.h"

#include "grading/terms.h"
#include "spind/files.h"
#include "spind/text.h"

#include <string.h>

static const char *const *const TASK_KEYS[] = {
    [EXERCISE_FORMULA] = WORDS("title", "predicates"),
    [EXERCISE_OPEN] = WORDS("title", "open"),
    [EXERCISE_MODEL] = WORDS("title", "model", "bind"),
    [EXERCISE_PROPERTY] = WORDS("title", "model", "property", "bind"),
    [EXERCISE_MANUAL] = WORDS("title", "manual"),
};
static const char *const *const TEST_KEYS =
    WORDS("name", "note", "expected", "prefix", "loop", "check", "ltl", "formula", "fair",
          "defines", "config");

static const char *const *const BOOK_KEYS = WORDS("run", "state", "user", "options", "created_at",
                                                  "course", "max", "exercises", "students");
static const char *const *const EXERCISE_KEYS =
    WORDS("task", "title", "kind", "points", "partial", "test_points", "max", "assume",
          "predicates", "required");
static const char *const *const STUDENT_KEYS =
    WORDS("student", "name", "key", "roster_id", "uid", "score", "max", "late", "handin", "notes",
          "exercises", "penalty", "adjustment");
static const char *const *const UNSETTLED_MARK_KEYS =
    WORDS("task", "score", "max", "problem", "file");
static const char *const *const MARK_KEYS =
    WORDS("task", "score", "max", "problem", "detail", "arithmetic", "relation", "witness",
          "accepted_by", "file", "digest", "task_id", "formula", "reading", "normal",
          "misconception", "traces", "behaviour", "constant", "own_tests", "tests", "notes",
          "confirm", "confirmed", "override", "place", "sources", "own");
static const char *const *const RESULT_KEYS =
    WORDS("test", "status", "kind", "detail", "expected", "required", "points", "suspect", "notes",
          "evidence");
static const char *const *const EVIDENCE_KEYS = WORDS("formula", "reading", "counterexample");

static void keep_only(cJSON *object, const char *const *keys)
{
    for (cJSON *member = json_first(object), *next; member; member = next) {
        next = member->next;
        if (!g_strv_contains(keys, member->string))
            cJSON_Delete(cJSON_DetachItemViaPointer(object, member));
    }
}

static cJSON *copy_only(const cJSON *object, const char *const *keys)
{
    cJSON *copy = cJSON_CreateObject();
    for (; *keys; keys++)
        if (json_get(object, *keys))
            json_set_copy(copy, *keys, json_get(object, *keys));
    return copy;
}

static bool lists(const cJSON *paths, const char *path)
{
    json_each (item, paths)
        if (g_strcmp0(item->valuestring, path) == 0)
            return true;
    return false;
}

static const cJSON *paths_of(const cJSON *exercise, const char *key)
{
    return json_get(json_get(exercise, "layout"), key);
}

static bool share_a_path(const cJSON *some, const cJSON *others)
{
    json_each (path, some)
        if (lists(others, path->valuestring))
            return true;
    return false;
}

/* A model of the teacher's holds the properties of all its tests, so it cannot be half shown. */
static bool must_hold_back(const cJSON *exercise)
{
    const cJSON *task = json_get(exercise, "resolved");
    bool hides = false;
    json_each (test, json_get(task, "tests"))
        hides |= json_flag(test, "hidden");
    return hides && !json_flag(task, "show_model") &&
           lists(paths_of(exercise, "given"), json_text(json_get(exercise, "layout"), "model"));
}

/* Two exercises can share a file, which then is as secret as either of them needs. */
static bool needs_a_secret(const cJSON *exercises, const cJSON *exercise)
{
    const cJSON *given = paths_of(exercise, "given");
    json_each (other, exercises)
        if (share_a_path(given, paths_of(other, "answers")) ||
            (must_hold_back(other) && share_a_path(given, paths_of(other, "given"))))
            return true;
    return false;
}

static bool names_config(const cJSON *tests, const char *path)
{
    json_each (test, tests)
        if (json_is(test, "config", path))
            return true;
    return false;
}

cJSON *disclosure_of_exercise(const cJSON *exercises, const cJSON *exercise)
{
    const cJSON *source = json_get(exercise, "resolved");
    ExerciseKind kind = terms_kind_named(json_text(exercise, "kind"));
    bool withheld = needs_a_secret(exercises, exercise);
    cJSON *shown = cJSON_CreateObject();
    cJSON *task = json_set(shown, "task", copy_only(source, TASK_KEYS[kind]));
    json_set_flag(shown, "withheld", withheld);
    if (kind >= EXERCISE_MODEL)
        json_set_copy(task, "answer", paths_of(exercise, "answers"));

    cJSON *tests = kind == EXERCISE_MANUAL ? NULL : json_set_array(task, "tests");
    json_each (test, json_get(source, "tests"))
        if (!withheld && kind != EXERCISE_OPEN && !json_flag(test, "hidden"))
            cJSON_AddItemToArray(tests, copy_only(test, TEST_KEYS));

    cJSON *files = json_set_array(shown, "files");
    json_each (path, paths_of(exercise, "given"))
        if (path_has_extension(path->valuestring, ".cfg") ? names_config(tests, path->valuestring)
                                                          : json_first(tests) != NULL)
            json_append_text(files, path->valuestring);
    return shown;
}

static void keep_own_sources(cJSON *mark)
{
    cJSON *sources = json_get(mark, "sources");
    for (cJSON *source = json_first(sources), *next; source; source = next) {
        next = source->next;
        if (!lists(json_get(mark, "own"), source->string))
            cJSON_Delete(cJSON_DetachItemViaPointer(sources, source));
    }
}

static void disclose_mark(cJSON *mark)
{
    if (json_is(mark, "problem", "held")) {
        keep_only(mark, UNSETTLED_MARK_KEYS);
        json_set_text(mark, "detail", "the teacher has yet to settle this mark");
        return;
    }
    keep_only(mark, MARK_KEYS);
    keep_own_sources(mark);
    json_each (test, json_get(mark, "tests")) {
        keep_only(test, RESULT_KEYS);
        keep_only(json_get(test, "evidence"), EVIDENCE_KEYS);
    }
}

void disclosure_of_book(cJSON *book)
{
    keep_only(book, BOOK_KEYS);
    json_set_array(book, "notes");
    json_each (exercise, json_get(book, "exercises"))
        keep_only(exercise, EXERCISE_KEYS);
    json_each (student, json_get(book, "students")) {
        keep_only(student, STUDENT_KEYS);
        json_each (mark, json_get(student, "exercises"))
            disclose_mark(mark);
    }
}
