#include "grading/marks.h"

#include <math.h>
#include <string.h>

/* So that 0.1 + 0.2 is printed as 0.3. */
static double tidy(double score)
{
    return score < 1000 ? round(score * 1e12) / 1e12 : round(score * 1e9) / 1e9;
}

/* Keeps the key's place, so that every mark starts with the same keys. */
static void replace(cJSON *mark, const char *key, cJSON *value)
{
    if (json_get(mark, key))
        cJSON_ReplaceItemInObjectCaseSensitive(mark, key, value);
    else
        json_set(mark, key, value);
}

static void set_score(cJSON *mark, double score, const char *detail)
{
    replace(mark, "score", cJSON_CreateNumber(tidy(score)));
    json_set_text(mark, "detail", detail);
}

static void set_problem(cJSON *mark, const char *problem, const char *detail)
{
    replace(mark, "problem", cJSON_CreateString(problem));
    replace(mark, "score",
            strcmp(problem, "undecided") == 0 ? cJSON_CreateNull() : cJSON_CreateNumber(0));
    json_set_text(mark, "detail", detail);
}

static void add_note(cJSON *mark, const char *note)
{
    cJSON *notes = json_get(mark, "notes");
    json_append_text(notes ? notes : json_set_array(mark, "notes"), note);
}

static double share(const cJSON *object, const char *part, const char *whole)
{
    return json_number(object, part, 0) / json_number(object, whole, 1);
}

static int count_of(const cJSON *object, const char *key)
{
    return json_int(object, key, 0);
}

static double score_own_tests(const cJSON *exercise, cJSON *mark, GString *detail)
{
    cJSON *own = json_get(mark, "own_tests");
    if (!json_get(own, "mutants"))
        return 0;
    double earned =
        count_of(own, "mutants") ? share(own, "exposed", "mutants") : count_of(own, "agreeing") > 0;
    double score = json_number(exercise, "test_points", 0) * earned;
    json_set_number(own, "score", tidy(score));
    g_string_append_printf(detail, "; own tests expose %d of %d typical mistakes",
                           count_of(own, "exposed"), count_of(own, "mutants"));
    return score;
}

static double credit_for_formula(const cJSON *exercise, const cJSON *mark, GString *detail)
{
    const char *relation = json_text(mark, "relation");
    if (strcmp(relation, "equivalent") == 0) {
        g_string_append(detail, "equivalent to the reference");
        return 1;
    }
    const cJSON *traces = json_get(mark, "traces");
    g_string_append_printf(detail,
                           "%s %s the reference; accepts %d of %d true traces and rejects %d of %d "
                           "false ones",
                           relation, strcmp(relation, "incomparable") == 0 ? "with" : "than",
                           count_of(traces, "accepted"), count_of(traces, "true"),
                           count_of(traces, "rejected"), count_of(traces, "false"));
    return json_number(exercise, "partial", 0) *
           MAX(0, share(traces, "accepted", "true") + share(traces, "rejected", "false") - 1);
}

static double credit_for_open(cJSON *mark, GString *detail)
{
    const cJSON *own = json_get(mark, "own_tests");
    int accepted = count_of(own, "true");
    const char *flaw = json_flag(mark, "constant")            ? "the formula is constant"
                       : json_first(json_get(own, "failing")) ? "not all of its own tests pass"
                       : accepted == 0 || accepted == count_of(own, "count")
                           ? "its own tests do not cover both outcomes"
                           : NULL;
    g_string_append(detail, flaw ? flaw : "its own tests pass and cover both outcomes");
    if (!flaw)
        json_set_flag(mark, "confirm", true);
    return !flaw;
}

static void mark_formula(const cJSON *exercise, cJSON *findings, cJSON *mark)
{
    cJSON_DeleteItemFromObjectCaseSensitive(findings, "checker");
    while (json_first(findings)) {
        cJSON *finding = cJSON_DetachItemFromArray(findings, 0);
        g_autofree char *key = g_strdup(finding->string);
        replace(mark, key, finding);
    }
    if (json_text(mark, "problem")) {
        replace(mark, "score", cJSON_CreateNumber(0));
        return;
    }
    g_autoptr(GString) detail = g_string_new(NULL);
    double credit = json_is(exercise, "kind", "open") ? credit_for_open(mark, detail)
                                                      : credit_for_formula(exercise, mark, detail);
    double for_tests = score_own_tests(exercise, mark, detail);
    set_score(mark, json_number(exercise, "points", 0) * credit + for_tests, detail->str);
}

/* The other kinds of ERROR are limits and faults of ours. */
static bool is_students_error(const cJSON *result)
{
    static const char *const KINDS[] = {"input", "syntax", "runtime", "embedded-c", NULL};
    return json_is(result, "status", "ERROR") && g_strv_contains(KINDS, json_text(result, "kind"));
}

static bool is_required(const cJSON *exercise, const cJSON *result)
{
    json_each (name, json_get(exercise, "required"))
        if (json_is(result, "test", name->valuestring))
            return true;
    return false;
}

/* An ERROR of the whole file, or one that keeps every test from running. */
static const cJSON *find_invalid(const cJSON *results)
{
    json_each (result, results)
        if (!is_students_error(result) || json_is(result, "kind", "runtime"))
            return NULL;
    return json_first(results);
}

static const cJSON *find_undecided(const cJSON *results)
{
    json_each (result, results)
        if (!json_is(result, "status", "PASS") && !json_is(result, "status", "FAIL") &&
            !is_students_error(result))
            return result;
    return NULL;
}

/* A deadlock would otherwise pass for the proof that a state can be reached. */
static void doubt_violation(const cJSON *exercise, const cJSON *result, cJSON *mark)
{
    const char *test = json_text(result, "test");
    const char *wanted = json_text(json_get(exercise, "violations"), test);
    if (!wanted || !json_is(result, "status", "PASS") || json_is(result, "kind", wanted))
        return;
    g_autofree char *note =
        g_strdup_printf("%s: the violation is of the kind %s, but the reference's is %s", test,
                        json_text_or_empty(result, "kind"), wanted);
    add_note(mark, note);
    json_set_flag(mark, "confirm", true);
}

static void list_tests(const cJSON *exercise, const cJSON *results, cJSON *mark)
{
    cJSON *tests = json_set_array(mark, "tests");
    json_each (result, results) {
        if (!json_text(result, "test"))
            continue;
        cJSON *test = cJSON_Duplicate(result, true);
        cJSON_AddItemToArray(tests, test);
        if (is_required(exercise, result))
            json_set_flag(test, "required", true);
        doubt_violation(exercise, result, mark);
        if (!json_flag(result, "suspect"))
            continue;
        json_set_flag(mark, "confirm", true);
        json_each (line, json_get(result, "notes")) {
            g_autofree char *note =
                g_strdup_printf("%s: %s", json_text(result, "test"), cJSON_GetStringValue(line));
            add_note(mark, note);
        }
    }
}

static void mark_model(const cJSON *exercise, cJSON *mark)
{
    int passed = 0, count = 0;
    const char *gate = NULL;
    json_each (test, json_get(mark, "tests")) {
        bool pass = json_is(test, "status", "PASS");
        count++;
        passed += pass;
        if (!pass && !gate && json_flag(test, "required"))
            gate = json_text(test, "test");
    }
    g_autoptr(GString) detail = g_string_new(NULL);
    g_string_printf(detail, "passes %d of %d tests", passed, count);
    if (gate)
        g_string_append_printf(detail, ", but not the required test %s", gate);
    set_score(mark, gate || !passed ? 0 : json_number(exercise, "points", 0) * passed / count,
              detail->str);
}

static void compute(const cJSON *exercise, const Marking *marking, cJSON *mark)
{
    bool model = json_is(exercise, "kind", "model");
    const cJSON *undecided = find_undecided(marking->results);
    const cJSON *invalid = find_invalid(marking->results);
    if (model && json_first(marking->results))
        list_tests(exercise, marking->results, mark);
    if (json_text(marking->source, "problem"))
        set_problem(mark, json_text(marking->source, "problem"),
                    json_text(marking->source, "detail"));
    else if (invalid)
        set_problem(mark, "invalid", json_text(invalid, "detail"));
    else if (undecided && json_text(undecided, "detail"))
        set_problem(mark, "undecided", json_text(undecided, "detail"));
    else if (undecided || !json_text(exercise, "kind") || !cJSON_IsObject(marking->findings))
        set_problem(mark, "undecided", "it has not been checked yet");
    else if (model)
        mark_model(exercise, mark);
    else
        mark_formula(exercise, marking->findings, mark);
}

static void apply_override(const cJSON *override, cJSON *mark)
{
    static const char *const KEYS[] = {"author", "reason", "time"};
    cJSON *record = json_set_object(mark, "override");
    for (size_t i = 0; i < G_N_ELEMENTS(KEYS); i++)
        json_set_copy(record, KEYS[i], json_get(override, KEYS[i]));
    json_set_copy(record, "computed", json_get(mark, "score"));
    double score = json_number(override, "score", 0), most = json_number(mark, "max", score);
    replace(mark, "score", cJSON_CreateNumber(MIN(score, most)));

    cJSON_DeleteItemFromObjectCaseSensitive(mark, "confirm");
    const char *doubt = !json_is(mark, "digest", json_text(override, "digest"))
                            ? "the answer has changed since the override"
                        : score > most ? "the override exceeds what the exercise is now worth"
                                       : NULL;
    if (doubt) {
        add_note(mark, doubt);
        json_set_flag(mark, "confirm", true);
    }
}

cJSON *marks_for(const cJSON *exercise, const Marking *marking)
{
    cJSON *mark = cJSON_CreateObject();
    json_set_copy(mark, "task", json_get(exercise, "task"));
    json_set(mark, "score", NULL);
    json_set_copy(mark, "max", json_get(exercise, "max"));
    json_set(mark, "problem", NULL);
    json_set(mark, "relation", NULL);
    json_set(mark, "witness", NULL);
    compute(exercise, marking, mark);
    if (json_text(marking->source, "file")) {
        json_set_copy(mark, "file", json_get(marking->source, "file"));
        json_set_copy(mark, "digest", json_get(marking->source, "digest"));
    }
    json_each (note, json_get(marking->source, "notes")) {
        add_note(mark, cJSON_GetStringValue(note));
        json_set_flag(mark, "confirm", true);
    }
    if (cJSON_IsNumber(json_get(marking->override, "score")))
        apply_override(marking->override, mark);
    return mark;
}

double marks_most(const cJSON *list)
{
    double most = 0;
    json_each (item, list)
        most += json_number(item, "max", 0);
    return tidy(most);
}

void marks_add_up(cJSON *student)
{
    double score = 0;
    json_each (mark, json_get(student, "exercises"))
        score += json_number(mark, "score", NAN);
    json_set(student, "score", isnan(score) ? NULL : cJSON_CreateNumber(tidy(score)));
    json_set_number(student, "max", marks_most(json_get(student, "exercises")));
}
