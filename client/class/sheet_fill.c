#include "class/columns.h"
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

/* The columns that say who a row is. */
typedef struct {
    int name, given, family, group;
    GArray *labels;
    bool by_title; /* otherwise, any of the labels may be a group */
} Who;

static Who find_who(const Sheet *sheet)
{
    const Row *header = sheet->header;
    Who who = {columns_with_role(header, FULL),
               columns_with_role(header, GIVEN),
               columns_with_role(header, FAMILY),
               columns_with_role(header, GROUP),
               g_array_new(false, false, sizeof(int)),
               columns_titled(header, sheet->is_moodle ? "Grade" : "Section") >= 0};
    if (!who.by_title && who.name < 0 && who.family < 0)
        who.name = sheet->is_moodle ? 1 : 0;
    /* A Canvas ID in a folder's name could be any number. */
    for (int column = 0;
         column < (who.by_title && sheet->is_moodle ? row_width(header) : sheet->details); column++)
        if (column == sheet->key
                ? sheet->is_moodle
                : !who.by_title || columns_role_of(row_text(header, column)) < LABEL_ROLES)
            g_array_append_val(who.labels, column);
    return who;
}

static GPtrArray *people_of_rows(const Sheet *sheet)
{
    GPtrArray *people = people_new();
    Who who = find_who(sheet);
    for (guint i = 0; i < sheet->rows->len; i++) {
        Row *row = sheet->rows->pdata[i];
        const char *identifier = row_text(row, sheet->key);
        g_autofree char *key = sheet->is_moodle ? people_moodle_key(identifier)
                                                : g_strconcat("canvas:", identifier, NULL);
        g_autofree char *name = who.name >= 0 ? g_strdup(row_text(row, who.name))
                                              : g_strjoin(" ", row_text(row, who.given),
                                                          row_text(row, who.family), NULL);
        Person *person = people_add(people, g_strstrip(name), key, row);
        person_add_label(person, name);
        person_add_group(person, row_text(row, who.group));
        for (guint j = 0; j < who.labels->len; j++) {
            const char *label = row_text(row, g_array_index(who.labels, int, j));
            person_add_label(person, label);
            if (sheet->is_moodle && !who.by_title && who.group < 0)
                person_add_group(person, label);
        }
    }
    g_array_unref(who.labels);
    return people;
}

static void add_student(GPtrArray *students, cJSON *student, const cJSON *who)
{
    const char *id = json_text(who, "student"), *name = json_text(who, "name");
    Person *person = people_add(students, name ? name : id, json_text(who, "key"), student);
    person_add_label(person, id);
    person_add_label(person, json_text(who, "roster_id"));
}

static GPtrArray *pair_students(GPtrArray *rows, const cJSON *grades)
{
    GPtrArray *students = people_new();
    json_each (student, json_get(grades, "students")) {
        if (!json_get(student, "members"))
            add_student(students, student, student);
        json_each (member, json_get(student, "members"))
            add_student(students, student, member);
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
    if ((score <= most || sheet->is_moodle) && sheet->maximum > 0)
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
    if (!student || json_flag(student, "unsure"))
        obstacle = "no submission is surely theirs";
    else if (isnan(score))
        obstacle = "a mark is undecided or held";
    else if (g_ascii_strcasecmp(row_text(row, sheet->mark), "EX") == 0)
        obstacle = "the student is excused";
    else if (g_ascii_strcasecmp(row_text(row, sheet->mark), "N/A") == 0)
        obstacle = "the student does not have this assignment";
    if (obstacle) {
        g_ptr_array_add(filling->notes, g_strdup_printf("sheet line %u (%s) is left as it was: %s",
                                                        row->line, person->name, obstacle));
        return;
    }
    const char *feedback = sheet->feedback >= 0 ? json_text(student, "feedback") : NULL;
    double most = json_number(student, "max", 0);
    if (feedback && sheet->feedback < sheet->mark)
        write_feedback(filling, row, feedback);
    write_mark(filling, row, score, most);
    if (feedback && sheet->feedback > sheet->mark)
        write_feedback(filling, row, feedback);
    if (score > most && sheet->is_moodle)
        g_ptr_array_add(
            filling->notes,
            g_strdup_printf("sheet line %u (%s) has the maximum, since Moodle takes no more",
                            row->line, person->name));
}

GString *sheet_fill(const Sheet *sheet, const cJSON *grades, GPtrArray *notes)
{
    g_autoptr(GPtrArray) rows = people_of_rows(sheet);
    g_autoptr(GPtrArray) students = pair_students(rows, grades);
    Filling filling = {sheet, g_string_new(NULL), .notes = notes};
    for (guint i = 0; i < rows->len; i++)
        fill_row(&filling, rows->pdata[i]);
    for (guint i = 0; i < students->len; i++) {
        const Person *student = students->pdata[i];
        if (!student->partner && !json_flag(student->data, "unsure"))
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
