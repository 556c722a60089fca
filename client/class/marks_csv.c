#include "class/marks_csv.h"

#include "csv_writer.h"

#include <math.h>

static void write_header(GString *csv, const cJSON *student)
{
    static const char *const COLUMNS[] = {"student", "name", "roster_id", "late", "score", "max"};
    for (size_t i = 0; i < G_N_ELEMENTS(COLUMNS); i++)
        csv_writer_text(csv, COLUMNS[i]);
    json_each (exercise, json_get(student, "exercises"))
        csv_writer_text(csv, json_text(exercise, "task"));
    csv_writer_text(csv, "problems");
    csv_writer_end_row(csv);
}

static void write_student(GString *csv, const cJSON *student, const cJSON *who)
{
    csv_writer_text(csv, json_text(student, "student"));
    csv_writer_text(csv, json_text(who, "name"));
    csv_writer_text(csv, json_text(who, "roster_id"));
    csv_writer_text(csv, json_flag(student, "late") ? "late" : NULL);
    csv_writer_number(csv, json_number(student, "score", NAN));
    csv_writer_number(csv, json_number(student, "max", NAN));
    g_autoptr(GString) problems = g_string_new(NULL);
    json_each (exercise, json_get(student, "exercises")) {
        csv_writer_number(csv, json_number(exercise, "score", NAN));
        if (json_text(exercise, "problem"))
            g_string_append_printf(problems, "%s%s: %s", problems->len ? "; " : "",
                                   json_text(exercise, "task"), json_text(exercise, "problem"));
    }
    csv_writer_text(csv, problems->str);
    csv_writer_end_row(csv);
}

GString *marks_csv(const cJSON *grades)
{
    GString *csv = csv_writer_new();
    write_header(csv, json_first(json_get(grades, "students")));
    json_each (student, json_get(grades, "students")) {
        if (!json_get(student, "members"))
            write_student(csv, student, student);
        json_each (member, json_get(student, "members"))
            write_student(csv, student, member);
    }
    return csv;
}
