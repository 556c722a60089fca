#include "class/marks_csv.h"
#include "class/roster.h"
#include "class/sheet.h"
#include "class_samples.h"

#include <string.h>

#define LIST(...) ((const char *[]){__VA_ARGS__, NULL})

static char *write_table(const Scratch *scratch, const char *text)
{
    g_autoptr(Files) files = SAMPLE("table.csv", text);
    return sample_write(scratch, files, "table.csv");
}

/* JSON with apostrophes for quotation marks. */
static cJSON *grades_of(const char *students)
{
    g_autofree char *text = g_strdup_printf("{'students': [%s]}", students);
    cJSON *grades = cJSON_Parse(g_strdelimit(text, "'", '"'));
    g_assert_nonnull(grades);
    return grades;
}

/* `students` are pairs of id and key ("" for none). Returns each student's "id=roster_id", or the
 * error without the file's name. */
static char *apply_roster(const char *text, const char *const *students, guint *notes)
{
    g_autoptr(Scratch) scratch = scratch_new();
    g_autofree char *path = write_table(scratch, text);
    g_autoptr(Class) class = class_new();
    for (; *students; students += 2)
        class_add(class, students[0])->key = *students[1] ? g_strdup(students[1]) : NULL;
    g_autoptr(GError) error = NULL;
    if (!roster_apply(path, class, &error))
        return g_strdup(error->message + strlen(path));
    GString *out = g_string_new(NULL);
    for (guint i = 0; i < class->students->len; i++) {
        const Student *student = class->students->pdata[i];
        g_string_append_printf(out, "%s%s=%s", i ? "; " : "", student->id,
                               student->roster_id ? student->roster_id : "");
    }
    *notes = class->notes->len;
    return g_string_free(out, false);
}

static void assert_roster(const char *text, const char *const *students, const char *expected,
                          guint expected_notes)
{
    guint notes = 0;
    g_autofree char *result = apply_roster(text, students, &notes);
    g_assert_cmpstr(result, ==, expected);
    g_assert_cmpuint(notes, ==, expected_notes);
}

static void test_roster_as_saved(void)
{
    const char *const *texts =
        LIST("id,name\ns1,\"One, S\"\ns2,Two\n", "\uFEFFID;Name\r\ns1;One, S\r\ns2;Two\r\n;\r\n",
             "Course 7, autumn\n\nStudent ID\tFull Name\ns1\tOne, S\n\ns2\tTwo",
             "sep=;\n\"Name\";\" Id \"\nOne;\u00A0s1 \nTwo \"T\";s2\n",
             "Фамилия,Имя,Логин\rА,Б,s1\rВ,Г,s2\r", "s1\ns2\n", "student\ns1\ns2\n");
    for (; *texts; texts++)
        assert_roster(*texts, LIST("S1", "", "s9", ""), "S1=s1; s2=s2; s9=", 2);
}

static void test_roster_refusals(void)
{
    const char *const *cases =
        LIST("id,name\ns1,\xC8\xE2\n", ":2: byte 0xC8 is not UTF-8 text; save the file as UTF-8",
             "id,name\ns1,\"One\ns2,Two\n", ": line 2: a quotation mark is never closed", "\n,\n",
             ": the file is empty", "id,name\n", ": no student is listed below the header",
             "s1,One\n", ": no header row was found; name the columns id, login, email or name",
             "PK\3\4", ": this is a workbook or a zip; save it as CSV (UTF-8)");
    for (; *cases; cases += 2)
        assert_roster(cases[0], LIST("s1", ""), cases[1], 0);
}

static void test_roster_pairs(void)
{
    assert_roster("id,first name,last name,email\n1,Given Middle,Famíly,\n2,G,F,s2@example.org\n"
                  "3,A,B,\n",
                  LIST("fami\u0301lygivenmiddle", "canvas:3", "s2", "", "003", ""),
                  "003=3; famílygivenmiddle=1; s2=2", 0);
    /* Moodle's participant 1 is not student number 1. */
    assert_roster("id,name\n1,S One\n", LIST("S Two", "moodle:1"), "1=1; S Two=", 2);
    const char *namesakes = "id,name\n1,S One\n2,One S\n";
    assert_roster(namesakes, LIST("S One", ""), "1=1; 2=2; S One=", 3);
    assert_roster(namesakes, LIST("ones", "canvas:2"), "1=1; ones=2", 1);
    assert_roster("roster_identifier,github_username\n7,S-X\n7,S-X\n", LIST("s-x", "github:s-x"),
                  "s-x=7", 1);
}

static void assert_sheet(const char *text, const char *column, const char *students,
                         const char *expected, guint expected_notes)
{
    g_autoptr(Scratch) scratch = scratch_new();
    g_autofree char *path = write_table(scratch, text);
    g_autoptr(GError) error = NULL;
    g_autoptr(Sheet) sheet = sheet_open(path, column, &error);
    if (!sheet) {
        g_assert_cmpstr(error->message + strlen(path), ==, expected);
        return;
    }
    g_autoptr(cJSON) grades = grades_of(students);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) filled = sheet_fill(sheet, grades, notes);
    g_assert_cmpstr(filled->str, ==, expected);
    g_assert_cmpuint(notes->len, ==, expected_notes);
}

#define RUSSIAN(first, feedback, second)                                                                                                       \
    "\uFEFFИдентификатор,\"Полное имя\",Статус,Оценка,\"Максимальная оценка\",Можно," \
    "\"Изменение (ответ)\",\"Изменение (оценка)\",Отзыв\r\n"                                                 \
    "\"Участник 11\",=Один,\"два\nряда\"," first ",\"10,00\",Да,-,-," feedback "\r\n"                                                          \
    "Участник12,Два,Нет," second ",\"10,00\",Да,-,-,\r\n"                                                                                    \
    "\"Участник 13\",Три,Нет,,\"10,00\",Да,-,-,\r\n"                                                                           \
    "\"Участник 14\",Четыре,Нет,,\"10,00\",Да,-,-,"

static void test_moodle_sheet(void)
{
    assert_sheet(
        RUSSIAN("", "", "\"3,00\""), NULL,
        "{'student': 'Один', 'key': 'moodle:11', 'score': 2, 'max': 3, 'feedback': '<>a\\nb'},"
        "{'student': 'Два', 'score': 3, 'max': 3},"
        "{'student': 'Три', 'key': 'moodle:13', 'score': null, 'max': 3},"
        "{'student': 'Четыре', 'key': 'moodle:99', 'score': 1, 'max': 3}",
        RUSSIAN("\"6,67\"", "\"&lt;&gt;a<br>b\"", "10"), 3);
}

#define TEAMS(red, blue)                                                                           \
    "Identifier;Full name;Group;Grade;Maximum Grade;Last modified (grade)\n"                       \
    "Participant 1;S One;Red (1);" red ";100.00;-\nParticipant 2;S Two;Blue;" blue ";100.00;-\n"   \
    "Participant 3;S Three;Red (1);" red ";100.00;-\n"

static void test_moodle_teams(void)
{
    assert_sheet(TEAMS("", ""), NULL,
                 "{'student': 'Red (1)', 'key': 'moodle:2', 'score': 1, 'max': 8, 'feedback': 'x'},"
                 "{'student': 'Blue', 'key': 'moodle:1', 'score': 0, 'max': 8}",
                 TEAMS("12.5", "0"), 0);
}

#define CANVAS(first, second)                                                                      \
    "Student;ID;SIS Login ID;Section;Lab 1 (70);Lab 2 (71);Total\n;;;;Manual Posting;;\n"          \
    "    Points Possible;;;;5,00;20,00;(read only)\n"                                              \
    "One, S;101;s1;A;4,50;" first ";9\nTwo, S;102;s2;A" second "\nThree, S;103;s3;A;;EX;\n"

static void test_canvas_sheet(void)
{
    const char *students = "{'student': 'x', 'key': 'canvas:101', 'score': 1, 'max': 8},"
                           "{'student': 's2', 'score': 8, 'max': 8},"
                           "{'student': 's3', 'score': 0, 'max': 8}";
    for (const char *const *column = LIST("lab 2", "71", "Lab 2 (71)"); *column; column++)
        assert_sheet(CANVAS("", ""), *column, students, CANVAS("2,5", ";;20"), 1);
    assert_sheet(CANVAS("", ""), NULL, students,
                 ": name the one column to fill in, out of \"Lab 1 (70)\", \"Lab 2 (71)\"", 0);
}

static void test_maximum_is_never_guessed(void)
{
    const char *student = "{'student': 'x', 'key': 'canvas:1', 'score': 1, 'max': 8}";
    assert_sheet("Student,ID,A (7)\nPoints,,1.6E1\nS,1.0,\n", NULL, student,
                 "Student,ID,A (7)\nPoints,,1.6E1\nS,1.0,2\n", 0);
    assert_sheet("Student,ID,A (7)\nPoints,,#REF!\nS,1,\n", NULL, student,
                 ": line 2: the points possible, \"#REF!\", are not a number", 0);
    assert_sheet("Identifier,Grade,Last modified (grade)\nParticipant 1,,-\n", NULL,
                 "{'student': 'x', 'key': 'moodle:1', 'score': 3, 'max': 8}",
                 "Identifier,Grade,Last modified (grade)\nParticipant 1,3,-\n", 1);
}

static void test_marks_csv(void)
{
    g_autoptr(cJSON) grades = grades_of(
        "{'student': '=1+1', 'name': 'Один, С', 'late': true, 'score': null, 'max': 2, 'exercises':"
        " [{'task': '-a', 'score': 0.25}, {'task': 'b', 'score': null, 'problem': 'undecided'}]},"
        "{'student': '@s', 'name': '\\t+\\u0022', 'score': 10, 'max': 20, 'exercises':"
        " [{'task': '-a', 'score': 10}, {'task': 'b', 'score': 0, 'problem': 'missing'}]}");
    g_autoptr(GString) csv = marks_csv(grades);
    g_assert_cmpstr(csv->str, ==,
                    "\uFEFFstudent,name,roster_id,late,score,max,'-a,b,problems\r\n"
                    "'=1+1,\"Один, С\",,late,,2,0.25,,b: undecided\r\n"
                    "'@s,\"'\t+\"\"\",,,10,20,10,0,b: missing\r\n");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/roster/as-saved", test_roster_as_saved);
    g_test_add_func("/roster/refusals", test_roster_refusals);
    g_test_add_func("/roster/pairs", test_roster_pairs);
    g_test_add_func("/sheet/moodle", test_moodle_sheet);
    g_test_add_func("/sheet/moodle-teams", test_moodle_teams);
    g_test_add_func("/sheet/canvas", test_canvas_sheet);
    g_test_add_func("/sheet/maximum", test_maximum_is_never_guessed);
    g_test_add_func("/marks/csv", test_marks_csv);
    return g_test_run();
}
