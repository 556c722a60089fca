#include "class/roster.h"

#include "class/columns.h"
#include "class/people.h"
#include "spind/fault.h"

#include <string.h>

#define MOST_TITLE_ROWS 20

typedef struct {
    const Table *table;
    guint first_row;
    GArray *roles;              /* of Role for each column; ROLES where it has none */
    int canvas_key, moodle_key; /* the column of that platform's number, or -1 */
} Roster;

static int known_headers(const Row *row)
{
    int known = 0;
    for (int i = 0; i < row_width(row); i++)
        known += columns_role_of(row_text(row, i)) < GROUP;
    return known;
}

/* A plain list, one student to a line, needs no header. */
static bool is_plain_list(const Table *table)
{
    for (guint i = 0; i < table->rows->len; i++)
        for (int column = 1; column < row_width(table->rows->pdata[i]); column++)
            if (*row_text(table->rows->pdata[i], column))
                return false;
    return true;
}

static bool find_header(Roster *roster, const char *path, GError **error)
{
    const GPtrArray *rows = roster->table->rows;
    int best = 0;
    for (guint i = 0; i < MIN(rows->len, MOST_TITLE_ROWS); i++)
        if (known_headers(rows->pdata[i]) > best) {
            best = known_headers(rows->pdata[i]);
            roster->first_row = i + 1;
        }
    if (best == 0) {
        g_array_append_val(roster->roles, (Role){FULL});
        return is_plain_list(roster->table) ||
               fault(error, FAULT_INPUT,
                     "%s: no header row was found; name the columns id, login, email or name",
                     path);
    }
    const Row *header = rows->pdata[roster->first_row - 1];
    for (int i = 0; i < row_width(header); i++)
        g_array_append_val(roster->roles, (Role){columns_role_of(row_text(header, i))});
    bool is_gradebook =
        columns_titled(header, "Section") >= 0 &&
        (columns_titled(header, "Student") >= 0 || columns_titled(header, "LastName") >= 0);
    roster->canvas_key = columns_titled(header, is_gradebook ? "ID" : "canvas_user_id");
    roster->moodle_key =
        columns_titled(header, "Grade") >= 0 ? columns_titled(header, "Identifier") : -1;
    return true;
}

static const char *cell_of(const Roster *roster, const Row *row, Role role)
{
    for (guint i = 0; i < roster->roles->len; i++)
        if (g_array_index(roster->roles, Role, i) == role && *row_text(row, i))
            return row_text(row, i);
    return NULL;
}

/* Beside one half of a name, a column "Name" holds the other half. */
static char *name_of(const Roster *roster, const Row *row)
{
    const char *full = cell_of(roster, row, FULL), *given = cell_of(roster, row, GIVEN),
               *family = cell_of(roster, row, FAMILY);
    if (full && (!given == !family || strstr(full, given ? given : family)))
        return g_strdup(full);
    if (!given && !family)
        return g_strdup("");
    const char *first = given ? given : full, *last = family ? family : full;
    return g_strstrip(g_strjoin(" ", first ? first : "", last ? last : "", NULL));
}

static char *key_of(const Roster *roster, const Row *row)
{
    const char *github = cell_of(roster, row, GITHUB);
    if (roster->moodle_key >= 0)
        return people_moodle_key(row_text(row, roster->moodle_key));
    if (roster->canvas_key >= 0)
        return g_strconcat("canvas:", row_text(row, roster->canvas_key), NULL);
    return github ? g_strconcat("github:", github, NULL) : NULL;
}

static Person *add_row(const Roster *roster, const Row *row, GPtrArray *people)
{
    g_autofree char *name = name_of(roster, row), *key = key_of(roster, row);
    Person *person = people_add(people, name, key, (Row *)row);
    for (Role role = 0; role < LABEL_ROLES; role++)
        for (guint i = 0; i < roster->roles->len; i++)
            if (g_array_index(roster->roles, Role, i) == role)
                person_add_label(person, row_text(row, i));
    person_add_group(person, cell_of(roster, row, GROUP));
    /* A column "student" holds names in some rosters and logins in others. */
    if (!strchr(name, ' '))
        person_add_label(person, name);
    return person;
}

static char *whole_row(const Row *row)
{
    GString *text = g_string_new(NULL);
    for (int i = 0; i < row_width(row); i++)
        g_string_append_printf(text, "%s\n", row_text(row, i));
    return g_string_free(text, false);
}

static const char *id_of(const Person *row)
{
    return row->labels->len > 0 ? row->labels->pdata[0] : row->name;
}

static GPtrArray *read_people(const Roster *roster, GPtrArray *notes)
{
    GPtrArray *people = people_new(), *rows = roster->table->rows;
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (roster->first_row > 0)
        g_hash_table_add(seen, whole_row(rows->pdata[roster->first_row - 1]));
    for (guint i = roster->first_row; i < rows->len; i++) {
        const Row *row = rows->pdata[i];
        if (roster->canvas_key >= 0 && !*row_text(row, roster->canvas_key)) /* "Points Possible" */
            continue;
        const Person *person = add_row(roster, row, people);
        g_autofree char *words = people_words(id_of(person));
        bool nameless = !*words || (roster->moodle_key >= 0 && !person->key && !*person->name);
        const char *flaw = !g_hash_table_add(seen, whole_row(row)) ? "repeats an earlier line"
                           : nameless                              ? "names nobody"
                                                                   : NULL;
        if (flaw) {
            g_ptr_array_add(notes, g_strdup_printf("roster line %u %s", row->line, flaw));
            g_ptr_array_set_size(people, people->len - 1);
        }
    }
    return people;
}

static void join_team(const Person *row, Student *team)
{
    if (!team->members)
        team->members = cJSON_CreateArray();
    cJSON *member = json_append_object(team->members);
    json_set_text(member, "name", row->name);
    json_set_text(member, "key", row->key);
    json_set_text(member, "roster_id", id_of(row));
}

/* `hidden_teams`: some work was handed in under a name that is nobody's. */
static void account_for_row(const Person *row, bool hidden_teams, Class *class)
{
    if (row->partner && row->partner->is_team) {
        join_team(row, row->partner->data);
        return;
    }
    Student *student = row->partner ? row->partner->data : class_add(class, id_of(row));
    g_free(student->roster_id);
    student->roster_id = g_strdup(id_of(row));
    if (*row->name) {
        g_free(student->name);
        student->name = g_strdup(row->name);
    }
    if (row->partner)
        return;
    student->key = g_strdup(row->key);
    student->unsure = row->doubtful || hidden_teams;
    g_ptr_array_add(class->notes, g_strdup_printf("roster line %u (%s) has no submission%s",
                                                  ((const Row *)row->data)->line, student->id,
                                                  student->unsure ? " that is surely theirs" : ""));
}

static void account_for_all(GPtrArray *rows, Class *class)
{
    g_autoptr(GPtrArray) students = people_new();
    for (guint i = 0; i < class->students->len; i++) {
        Student *student = class->students->pdata[i];
        person_add_label(people_add(students, student->name, student->key, student), student->id);
    }
    people_pair(rows, students, false);
    bool hidden_teams = false;
    for (guint i = 0; i < students->len; i++) {
        const Person *person = students->pdata[i];
        hidden_teams |= person->may_be_team;
        if (!person->partner)
            g_ptr_array_add(class->notes,
                            g_strdup_printf("%s %s", ((const Student *)person->data)->id,
                                            person->doubtful
                                                ? "has a namesake and was left off the roster"
                                                : "is not on the roster"));
    }
    for (guint i = 0; i < rows->len; i++)
        account_for_row(rows->pdata[i], hidden_teams, class);
    class_sort(class);
}

bool roster_apply(const char *path, Class *class, GError **error)
{
    g_autoptr(Table) table = table_read(path, error);
    g_autoptr(GArray) roles = g_array_new(false, false, sizeof(Role));
    Roster roster = {table, .roles = roles, .canvas_key = -1, .moodle_key = -1};
    if (!table || !find_header(&roster, path, error))
        return false;
    g_autoptr(GPtrArray) rows = read_people(&roster, class->notes);
    if (rows->len == 0)
        return fault(error, FAULT_INPUT, "%s: no student is listed below the header", path);
    account_for_all(rows, class);
    return true;
}
