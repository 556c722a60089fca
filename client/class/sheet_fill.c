#include "class/names.h"
#include "class/people.h"
#include "class/sheet_form.h"
#include "csv_writer.h"

#include <math.h>
#include <string.h>

typedef struct {
    const Sheet *sheet;
    GString *out;
    size_t copied; /* bytes of the original that are done with */
    GPtrArray *notes;
} Filling;

static GPtrArray *people_of_rows(const Sheet *sheet)
{
    GPtrArray *people = people_new();
    for (guint i = 0; i < sheet->rows->len; i++) {
        Row *row = sheet->rows->pdata[i];
        const char *identifier = row_text(row, sheet->key);
        g_autofree char *key = sheet->is_moodle ? people_moodle_key(identifier)
                                                : g_strconcat("canvas:", identifier, NULL);
        g_autofree char *name = sheet->key == 2
                                    ? g_strjoin(" ", row_text(row, 1), row_text(row, 0), NULL)
                                    : g_strdup(row_text(row, sheet->is_moodle ? 1 : 0));
        Person *person = people_add(people, name, key, row);
        person_add_label(person, name);
        for (int column = sheet->is_moodle ? 2 : sheet->key + 1; column < sheet->details; column++)
            person_add_label(person, row_text(row, column));
    }
    return people;
}

/* From each text between a Moodle row's name and its mark to the rows that have it. A student's
 * name is no group, even if it also stands in the column of markers. */
static GHashTable *index_groups(const Sheet *sheet, const GPtrArray *rows)
{
    GHashTable *groups = names_index_new();
    for (guint i = 0; sheet->is_moodle && i < rows->len; i++)
        for (int column = 2; column < sheet->details; column++)
            names_index_add(groups, people_words(row_text(sheet->rows->pdata[i], column)),
                            rows->pdata[i]);
    for (guint i = 0; i < rows->len; i++) {
        g_autofree char *name = people_words(((const Person *)rows->pdata[i])->name);
        g_hash_table_remove(groups, name);
    }
    return groups;
}

/* A team's download bears the group's name and number. That number may well be some participant's,
 * so a team is matched by the sheet's group column alone. */
static bool pair_team(Person *team, GHashTable *groups)
{
    g_autofree char *name = people_words(team->name);
    const GPtrArray *members = *name ? g_hash_table_lookup(groups, name) : NULL;
    if (!members || !team->key || !g_str_has_prefix(team->key, "moodle:"))
        return false;
    for (guint i = 0; i < members->len; i++) {
        Person *member = members->pdata[i];
        member->partner = team;
        team->partner = member;
    }
    g_clear_pointer(&team->key, g_free);
    return true;
}

static GPtrArray *pair_students(const Sheet *sheet, GPtrArray *rows, const cJSON *grades)
{
    GPtrArray *students = people_new();
    g_autoptr(GHashTable) groups = index_groups(sheet, rows);
    json_each (item, json_get(grades, "students")) {
        const char *id = json_text(item, "student"), *name = json_text(item, "name");
        Person *student = people_add(students, name ? name : id, json_text(item, "key"), item);
        if (pair_team(student, groups))
            continue;
        person_add_label(student, id);
        person_add_label(student, json_text(item, "roster_id"));
    }
    people_pair(rows, students, true);
    return students;
}

/* Cells must be replaced in the order of the file. One that a short row lacks is appended. */
static void replace_cell(Filling *filling, const Row *row, int column, const char *encoded)
{
    const Table *table = filling->sheet->table;
    const char *original = g_bytes_get_data(table->content, NULL);
    int last = row_width(row) - 1;
    const Cell *cell = &g_array_index(row->cells, Cell, MIN(column, last));
    size_t start = column <= last ? cell->start : cell->end;
    g_string_append_len(filling->out, original + filling->copied, start - filling->copied);
    for (int missing = last; missing < column; missing++)
        g_string_append_c(filling->out, table->separator);
    g_string_append(filling->out, encoded);
    filling->copied = cell->end;
}

/* Both platforms keep two decimals. Moodle skips a mark above the maximum. */
static void write_mark(Filling *filling, const Row *row, double score, double most)
{
    const Sheet *sheet = filling->sheet;
    double mark = sheet->maximum > 0 && most > 0 ? score / most * sheet->maximum : score;
    mark = round(mark * 100) / 100;
    if (score <= most && sheet->maximum > 0)
        mark = MIN(mark, sheet->maximum);
    g_autoptr(GString) text = g_string_new(NULL);
    csv_writer_append_number(text, mark);
    g_strdelimit(text->str, ".", sheet->decimal_mark);
    if (strchr(text->str, sheet->table->separator))
        g_string_append_c(g_string_prepend_c(text, '"'), '"');
    replace_cell(filling, row, sheet->mark, text->str);
}

/* Moodle shows the cell as HTML, where a formula's <> would vanish. */
static void write_feedback(Filling *filling, const Row *row, const char *feedback)
{
    g_autofree char *escaped = g_markup_escape_text(feedback, -1);
    g_autoptr(GString) html = g_string_new(g_strchomp(escaped));
    g_string_replace(html, "\n", "<br>", 0);
    g_autoptr(GString) text = g_string_new(NULL);
    csv_writer_append_text(text, html->str);
    replace_cell(filling, row, filling->sheet->feedback, text->str);
}

static void fill_row(Filling *filling, const Person *person)
{
    const Sheet *sheet = filling->sheet;
    const Row *row = person->data;
    const cJSON *student = person->partner ? person->partner->data : NULL;
    double score = json_number(student, "score", NAN);
    const char *obstacle = NULL;
    if (!student)
        obstacle = "no submission is surely theirs";
    else if (isnan(score))
        obstacle = "the mark is undecided";
    else if (g_ascii_strcasecmp(row_text(row, sheet->mark), "EX") == 0)
        obstacle = "the student is excused";
    if (obstacle) {
        g_ptr_array_add(filling->notes, g_strdup_printf("sheet line %u (%s) is left as it was: %s",
                                                        row->line, person->name, obstacle));
        return;
    }
    write_mark(filling, row, score, json_number(student, "max", 0));
    if (sheet->feedback >= 0 && json_text(student, "feedback"))
        write_feedback(filling, row, json_text(student, "feedback"));
}

GString *sheet_fill(const Sheet *sheet, const cJSON *grades, GPtrArray *notes)
{
    g_autoptr(GPtrArray) rows = people_of_rows(sheet);
    g_autoptr(GPtrArray) students = pair_students(sheet, rows, grades);
    Filling filling = {sheet, g_string_new(NULL), .notes = notes};
    for (guint i = 0; i < rows->len; i++)
        fill_row(&filling, rows->pdata[i]);
    for (guint i = 0; i < students->len; i++) {
        const Person *student = students->pdata[i];
        if (!student->partner)
            g_ptr_array_add(notes,
                            g_strdup_printf("%s has no row in the sheet%s",
                                            json_text(student->data, "student"),
                                            student->doubtful ? " that is surely theirs" : ""));
    }
    if (!(sheet->maximum > 0))
        g_ptr_array_add(notes, g_strdup("the sheet names no maximum, so the marks are not scaled"));
    size_t size;
    const char *original = g_bytes_get_data(sheet->table->content, &size);
    return g_string_append_len(filling.out, original + filling.copied, size - filling.copied);
}
