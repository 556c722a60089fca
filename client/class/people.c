#include "class/people.h"

#include "spind/course/names.h"

#include <string.h>

#define MOST_NAME_WORDS 12

/* Appends the owned strings by which a person is recognised in one round. */
typedef void Signs(const Person *person, GPtrArray *signs);

static void person_free(void *data)
{
    Person *person = data;
    g_ptr_array_unref(person->labels);
    g_ptr_array_unref(person->groups);
    g_free(person->name);
    g_free(person->key);
    g_free(person);
}

GPtrArray *people_new(void)
{
    return g_ptr_array_new_with_free_func(person_free);
}

/* Data tools write the number 1003 as 1003.0. */
static char *without_zero_decimal(const char *label)
{
    size_t length = label ? strlen(label) : 0;
    bool has_one =
        length > 2 && g_str_has_suffix(label, ".0") && g_ascii_isdigit(label[length - 3]);
    return g_strndup(label, has_one ? length - 2 : length);
}

Person *people_add(GPtrArray *people, const char *name, const char *key, void *data)
{
    Person *person = g_new(Person, 1);
    *person = (Person){g_strdup(name ? name : ""), without_zero_decimal(key),
                       g_ptr_array_new_with_free_func(g_free),
                       g_ptr_array_new_with_free_func(g_free), .data = data};
    g_ptr_array_add(people, person);
    return person;
}

void person_add_label(Person *person, const char *label)
{
    if (label && *label)
        g_ptr_array_add(person->labels, without_zero_decimal(label));
}

void person_add_group(Person *person, const char *group)
{
    if (group && *group)
        g_ptr_array_add(person->groups, g_strdup(group));
}

char *people_words(const char *text)
{
    g_autofree char *folded = names_fold(text);
    GString *words = g_string_new(NULL);
    for (const char *at = folded; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (g_unichar_isalnum(c) || g_unichar_ismark(c))
            g_string_append_unichar(words, c);
        else if (words->len > 0 && words->str[words->len - 1] != ' ')
            g_string_append_c(words, ' ');
    }
    return g_strchomp(g_string_free(words, false));
}

char *people_moodle_key(const char *identifier)
{
    const char *digits = identifier + strcspn(identifier, "0123456789");
    if (digits == identifier || !*digits || digits[strspn(digits, "0123456789")])
        return NULL;
    return g_strconcat("moodle:", digits, NULL);
}

static void key_signs(const Person *person, GPtrArray *signs)
{
    if (person->key)
        g_ptr_array_add(signs, g_ascii_strdown(person->key, -1));
}

static void label_signs(const Person *person, GPtrArray *signs)
{
    for (guint i = 0; i < person->labels->len; i++)
        g_ptr_array_add(signs, names_fold(person->labels->pdata[i]));
}

/* An address without its domain, and a number without the zeros that spreadsheets drop. */
static void short_label_signs(const Person *person, GPtrArray *signs)
{
    for (guint i = 0; i < person->labels->len; i++) {
        const char *label = person->labels->pdata[i];
        label += strspn(label, "0");
        g_autofree char *login = g_strndup(label, strcspn(label, "@"));
        if (*login)
            g_ptr_array_add(signs, names_fold(login));
    }
}

/* Canvas runs the words together, surname first. With every rotation listed, "Given Middle
 * Family", "Family, Given Middle" and "familygivenmiddle" all meet. */
static void name_signs(const Person *person, GPtrArray *signs)
{
    g_autofree char *text = people_words(person->name);
    g_auto(GStrv) words = g_strsplit(text, " ", MOST_NAME_WORDS);
    guint count = g_strv_length(words);
    for (guint first = 0; first < count; first++) {
        GString *sign = g_string_new(NULL);
        for (guint i = 0; i < count; i++)
            g_string_append(sign, words[(first + i) % count]);
        g_ptr_array_add(signs, g_string_free(sign, false));
    }
}

/* A platform's number in a column of unknown meaning proves nothing alone, but with the name it
 * tells namesakes apart. */
static void name_and_number_signs(const Person *person, GPtrArray *signs)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    name_signs(person, names);
    const char *number = person->key ? strchr(person->key, ':') : NULL;
    for (guint i = 0; i < names->len; i++) {
        if (number)
            g_ptr_array_add(signs, g_strconcat(names->pdata[i], number, NULL));
        for (guint j = 0; j < person->labels->len; j++)
            g_ptr_array_add(signs,
                            g_strconcat(names->pdata[i], ":", person->labels->pdata[j], NULL));
    }
}

static GHashTable *index_people(const GPtrArray *people, Signs *signs_of)
{
    GHashTable *index = names_index_new();
    for (guint i = 0; i < people->len; i++) {
        g_autoptr(GPtrArray) signs = g_ptr_array_new();
        signs_of(people->pdata[i], signs);
        for (guint j = 0; j < signs->len; j++)
            names_index_add(index, signs->pdata[j], people->pdata[i]);
    }
    return index;
}

/* The one person in `index` who shares a sign with `person`. */
static Person *only_fit(Person *person, Signs *signs_of, GHashTable *index)
{
    g_autoptr(GPtrArray) signs = g_ptr_array_new_with_free_func(g_free);
    signs_of(person, signs);
    Person *fit = NULL;
    for (guint i = 0; i < signs->len; i++) {
        const GPtrArray *bearers = g_hash_table_lookup(index, signs->pdata[i]);
        if (bearers && (bearers->len > 1 || (fit && fit != bearers->pdata[0]))) {
            person->doubtful = true;
            return NULL;
        }
        if (bearers)
            fit = bearers->pdata[0];
    }
    return fit;
}

static bool keys_conflict(const Person *a, const Person *b)
{
    return a->key && b->key && strncmp(a->key, b->key, strcspn(a->key, ":") + 1) == 0 &&
           g_ascii_strcasecmp(a->key, b->key) != 0;
}

static void pair_by(Signs *signs_of, GPtrArray *rows, GPtrArray *students, bool strict_keys)
{
    g_autoptr(GHashTable) row_index = index_people(rows, signs_of);
    g_autoptr(GHashTable) student_index = index_people(students, signs_of);
    for (guint i = 0; i < students->len; i++) {
        Person *student = students->pdata[i];
        Person *row = student->partner ? NULL : only_fit(student, signs_of, row_index);
        if (!row || row->partner || (strict_keys && keys_conflict(row, student)))
            continue;
        if (only_fit(row, signs_of, student_index) == student) {
            student->partner = row;
            row->partner = student;
        }
        student->doubtful = row->doubtful = !student->partner;
    }
}

char *people_squash(const char *text)
{
    g_autofree char *words = people_words(text);
    GString *squashed = g_string_new(words);
    g_string_replace(squashed, " ", "", 0);
    return g_string_free(squashed, false);
}

static void group_signs(const Person *person, GPtrArray *signs)
{
    for (guint i = 0; i < person->groups->len; i++)
        g_ptr_array_add(signs, people_squash(person->groups->pdata[i]));
}

static void squashed_name_signs(const Person *person, GPtrArray *signs)
{
    g_ptr_array_add(signs, people_squash(person->name));
}

/* "A&B" and "AB" are two groups. */
static bool is_one_group(const GPtrArray *members)
{
    const GPtrArray *first = ((const Person *)members->pdata[0])->groups;
    for (guint i = 1; first->len == 1 && i < members->len; i++)
        if (!g_ptr_array_find_with_equal_func(((const Person *)members->pdata[i])->groups,
                                              first->pdata[0], g_str_equal, NULL))
            return false;
    return true;
}

static void pair_teams(GPtrArray *rows, GPtrArray *students)
{
    g_autoptr(GHashTable) groups = index_people(rows, group_signs);
    if (g_hash_table_size(groups) == 0)
        return;
    g_autoptr(GHashTable) names = index_people(rows, name_signs);
    g_autoptr(GHashTable) labels = index_people(rows, label_signs);
    g_autoptr(GHashTable) namesakes = index_people(students, squashed_name_signs);
    for (guint i = 0; i < students->len; i++) {
        Person *team = students->pdata[i];
        g_autofree char *name = people_squash(team->name), *label = names_fold(team->name);
        const GPtrArray *members = *name ? g_hash_table_lookup(groups, name) : NULL;
        if (!members || g_hash_table_contains(names, name) ||
            (!team->key && g_hash_table_contains(labels, label)))
            continue;
        team->is_team =
            is_one_group(members) && ((GPtrArray *)g_hash_table_lookup(namesakes, name))->len == 1;
        team->doubtful = !team->is_team;
        for (guint j = 0; j < members->len; j++) {
            Person *member = members->pdata[j];
            member->doubtful = !team->is_team;
            if (team->is_team) {
                member->partner = team;
                team->partner = member;
            }
        }
    }
}

/* Under blind marking a submission bears the word that stands before the row's number. */
static bool names_agree(const Person *row, const Person *student)
{
    g_autoptr(GPtrArray) signs = g_ptr_array_new_with_free_func(g_free);
    name_signs(row, signs);
    g_autofree char *name = people_squash(student->name);
    if (signs->len == 0 || !*name ||
        g_ptr_array_find_with_equal_func(signs, name, g_str_equal, NULL))
        return true;
    g_autofree char *blind = g_strconcat(name, strchr(student->key, ':') + 1, NULL);
    for (guint i = 0; i < row->labels->len; i++) {
        g_autofree char *label = people_squash(row->labels->pdata[i]);
        if (strcmp(label, blind) == 0)
            return true;
    }
    return false;
}

/* In Canvas a team's work bears the number of the member who handed it in. */
static void doubt_numbers(GPtrArray *rows, GPtrArray *students)
{
    g_autoptr(GHashTable) by_key = index_people(rows, key_signs);
    for (guint i = 0; i < students->len; i++) {
        Person *student = students->pdata[i];
        const GPtrArray *bearers = student->key ? g_hash_table_lookup(by_key, student->key) : NULL;
        bool of_moodle = bearers && g_str_has_prefix(student->key, "moodle:");
        student->may_be_team = bearers && !student->is_team &&
                               (of_moodle || g_str_has_prefix(student->key, "canvas:")) &&
                               !names_agree(bearers->pdata[0], student);
        if (student->is_team || (student->may_be_team && of_moodle))
            g_clear_pointer(&student->key, g_free);
    }
}

void people_pair(GPtrArray *rows, GPtrArray *students, bool strict_keys)
{
    static Signs *const ROUNDS[] = {key_signs, label_signs, short_label_signs,
                                    name_and_number_signs, name_signs};
    pair_teams(rows, students);
    doubt_numbers(rows, students);
    for (size_t i = 0; i < G_N_ELEMENTS(ROUNDS); i++)
        pair_by(ROUNDS[i], rows, students, strict_keys);
}
