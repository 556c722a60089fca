#include "grading/class_text.h"

#include "gradebook/gradebook.h"
#include "grading/student_text.h"

#define MOST_PAIRS 20
#define GROUPS_SHOWN 3
#define STUDENTS_SHOWN 6
#define WIDEST_NAME 32

static char *cell_of(const cJSON *mark)
{
    const char *problem = json_get(mark, "override") ? NULL : json_text(mark, "problem");
    if (problem)
        return g_strdup_printf("%c", problem[0]);
    g_autofree char *score = gradebook_score_text(json_get(mark, "score"));
    return g_strconcat(score, json_get(mark, "override") ? "*" : "",
                       json_flag(mark, "confirm") ? "!" : "", NULL);
}

static Style style_of(const cJSON *mark)
{
    return json_text(mark, "problem")                                    ? RED
           : json_number(mark, "score", 0) < json_number(mark, "max", 0) ? YELLOW
                                                                         : PLAIN;
}

/* The students' column first. */
static GArray *column_widths(const cJSON *book)
{
    GArray *widths = g_array_new(false, true, sizeof(int));
    g_array_set_size(widths, cJSON_GetArraySize(json_get(book, "exercises")) + 1);
    int *width = &g_array_index(widths, int, 0);
    width[0] = terminal_columns("student");
    for (guint i = 1; i < widths->len; i++)
        width[i] = g_snprintf(NULL, 0, "%u", i);
    json_each (student, json_get(book, "students")) {
        int columns = terminal_columns(json_text(student, "student")), i = 0;
        width[0] = MAX(width[0], MIN(columns, WIDEST_NAME));
        json_each (mark, json_get(student, "exercises")) {
            g_autofree char *cell = cell_of(mark);
            columns = terminal_columns(cell);
            i++;
            width[i] = MAX(width[i], columns);
        }
    }
    return widths;
}

static void print_table(Page *page, const cJSON *book)
{
    g_autoptr(GArray) widths = column_widths(book);
    const int *width = &g_array_index(widths, int, 0);
    g_autofree char *most = gradebook_score_text(json_get(book, "max"));
    page_add_cell(page, BOLD, "student", width[0]);
    for (guint i = 1; i < widths->len; i++)
        page_add(page, BOLD, " %*u", width[i] + 1, i);
    page_line(page, BOLD, "  of %s", most);
    json_each (student, json_get(book, "students")) {
        int i = 0;
        page_add_cell(page, PLAIN, json_text(student, "student"), width[0]);
        json_each (mark, json_get(student, "exercises")) {
            g_autofree char *cell = cell_of(mark);
            page_add(page, style_of(mark), " %*s", width[++i] + 1, cell);
        }
        g_autofree char *total = gradebook_score_text(json_get(student, "score"));
        page_add(page, BOLD, "  %s", total);
        page_line(page, YELLOW, "%s%s", json_flag(student, "late") ? "  late" : "",
                  json_get(student, "adjustment") ? "  adjusted" : "");
    }
    page_line(page, DIM,
              "m missing, i invalid, a ambiguous, u undecided, h held, * overridden, ! to confirm");
}

static void print_group(Page *page, const cJSON *group, bool whole)
{
    page_add(page, PLAIN, "  %4d x ", (int)json_int(group, "count", 0));
    page_add(page, CYAN, "%s", json_text(group, "formula"));
    page_line(page, PLAIN, "  (%s)", json_text(group, "relation"));
    student_text_difference(page, group, "         ");
    page_add(page, DIM, "        ");
    int shown = 0;
    json_each (student, json_get(group, "students"))
        if (whole || shown++ < STUDENTS_SHOWN)
            page_add(page, DIM, " %s%s", student->valuestring, student->next ? "," : "");
    page_line(page, DIM, "%s", shown > STUDENTS_SHOWN ? " ..." : "");
}

static void print_exercises(Page *page, const cJSON *book, bool all_groups)
{
    int number = 0;
    json_each (exercise, json_get(book, "exercises")) {
        g_autofree char *most = gradebook_score_text(json_get(exercise, "max"));
        page_add(page, BOLD, "%d. %s", ++number, json_text(exercise, "task"));
        page_add(page, PLAIN, " (%s)  ", most);
        page_line(page, CYAN, "%s", json_text_or_empty(exercise, "formula"));
        int count = 0;
        json_each (group, json_get(exercise, "groups"))
            if (all_groups || count++ < GROUPS_SHOWN)
                print_group(page, group, all_groups);
        if (count > GROUPS_SHOWN)
            page_line(page, DIM, "  and %d more; --groups prints all", count - GROUPS_SHOWN);
    }
}

void class_text_changes(Page *page, const cJSON *book)
{
    if (!json_int(book, "previous", 0))
        return;
    int count = cJSON_GetArraySize(json_get(book, "changes"));
    page_end_line(page);
    page_line(page, BOLD, "%d mark%s moved since run %" G_GINT64_FORMAT, count,
              count == 1 ? "" : "s", json_int(book, "previous", 0));
    json_each (change, json_get(book, "changes")) {
        g_autofree char *before = gradebook_score_text(json_get(change, "before"));
        g_autofree char *after = gradebook_score_text(json_get(change, "after"));
        page_line(page, PLAIN, "  %s/%s: %s -> %s: %s", json_text(change, "student"),
                  json_text(change, "task"), before, after, json_text(change, "why"));
    }
}

static void print_attention(Page *page, const cJSON *book)
{
    if (json_first(json_get(book, "attention"))) {
        page_end_line(page);
        page_line(page, BOLD, "To look at");
    }
    json_each (entry, json_get(book, "attention")) {
        const char *student = json_text(entry, "student"), *task = json_text(entry, "task");
        page_line(page, PLAIN, "  %s%s%s%s%s", student ? student : "", task ? "/" : "",
                  task ? task : "", student ? ": " : "", json_text(entry, "text"));
        if (json_text(entry, "check"))
            page_line(page, DIM, "      %s", json_text(entry, "check"));
        json_each (command, json_get(entry, "commands"))
            page_line(page, DIM, "      %s", command->valuestring);
    }
}

static void print_similar(Page *page, const cJSON *book, bool all)
{
    if (json_first(json_get(book, "similar"))) {
        page_end_line(page);
        page_line(page, BOLD, "Similar models, which change no mark");
    }
    int shown = 0;
    json_each (pair, json_get(book, "similar")) {
        if (shown++ == MOST_PAIRS && !all) {
            page_line(page, DIM, "  and %d more, which --groups lists",
                      cJSON_GetArraySize(json_get(book, "similar")) - MOST_PAIRS);
            break;
        }
        const cJSON *first = json_first(json_get(pair, "students"));
        page_line(page, PLAIN, "  %s: %s and %s share %.0f%%", json_text(pair, "task"),
                  first->valuestring, first->next->valuestring,
                  100 * json_number(pair, "share", 0));
    }
}

void class_text(Page *page, const cJSON *book, bool all_groups)
{
    print_table(page, book);
    page_end_line(page);
    print_exercises(page, book, all_groups);
    print_attention(page, book);
    print_similar(page, book, all_groups);
    class_text_changes(page, book);
    int students = 0, undecided = 0;
    json_each (student, json_get(book, "students")) {
        students++;
        undecided += cJSON_IsNull(json_get(student, "score"));
    }
    gint64 run = json_int(book, "run", 0);
    page_end_line(page);
    page_add(page, BOLD, "run %" G_GINT64_FORMAT " %s: %d student%s", run, json_text(book, "state"),
             students, students == 1 ? "" : "s");
    if (undecided)
        page_add(page, RED, ", %d without a total", undecided);
    page_line(page, DIM, "; `spinctl marks %" G_GINT64_FORMAT " STUDENT` shows the evidence", run);
}
