#include "grading/student_text.h"

#include "gradebook/gradebook.h"
#include "report/evidence_text.h"
#include "report/run_text.h"

#include <string.h>

#define CONTEXT_LINES 3
#define MOST_LINES 40
#define WIDEST_LINE 200

static void add_score(Page *page, const char *name, const cJSON *scored)
{
    g_autofree char *score = gradebook_score_text(json_get(scored, "score"));
    g_autofree char *most = gradebook_score_text(json_get(scored, "max"));
    page_add(page, BOLD, "%s: %s of %s", name, score, most);
}

void student_text_names(Page *page, const char *heading, const cJSON *items, const char *key)
{
    if (!json_first(items))
        return;
    page_add(page, PLAIN, "  %s:", heading);
    json_each (item, items)
        page_add(page, PLAIN, " %s%s", key ? json_text(item, key) : item->valuestring,
                 item->next ? "," : "");
    page_end_line(page);
}

static void print_lines(Page *page, const char *heading, const cJSON *lines)
{
    json_each (line, lines)
        page_line(page, PLAIN, "  %s: %s", heading, line->valuestring);
}

void student_text_difference(Page *page, const cJSON *mark, const char *indent)
{
    if (cJSON_IsObject(json_get(mark, "witness"))) {
        g_autofree char *trace = gradebook_witness_text(json_get(mark, "witness"));
        page_line(page, PLAIN, "%swrongly %s: %s", indent,
                  json_is(mark, "accepted_by", "answer") ? "accepts" : "rejects", trace);
    }
    if (json_text(mark, "misconception"))
        page_line(page, PLAIN, "%slikely mistake: %s", indent, json_text(mark, "misconception"));
}

static void print_own_tests(Page *page, const cJSON *own)
{
    student_text_names(page, "own tests that fail on the answer", json_get(own, "failing"), NULL);
    student_text_names(page, "own tests that contradict the reference",
                       json_get(own, "contradicting"), NULL);
    print_lines(page, "no own test exposes", json_get(own, "missed"));
    print_lines(page, "flaw in own tests", json_get(own, "broken"));
}

static void print_model_tests(Page *page, const cJSON *tests)
{
    json_each (test, tests) {
        const char *status = json_text(test, "status");
        page_add(page, run_text_status_style(status ? status : "ERROR"), "  %-5s ",
                 status ? status : "...");
        page_add(page, PLAIN, "%s%s", json_text(test, "test"),
                 json_flag(test, "required") ? " (required)" : "");
        if (json_get(test, "points"))
            page_add(page, PLAIN, " (weight %g)", json_number(test, "points", 1));
        page_line(page, PLAIN, ": %s%s",
                  cJSON_IsFalse(json_get(test, "expected")) ? "this test expects a violation; "
                                                            : "",
                  json_text_or_empty(test, "detail"));
        const cJSON *evidence = json_get(test, "evidence");
        if (json_text(evidence, "formula"))
            page_line(page, CYAN, "        property: %s", json_text(evidence, "formula"));
        evidence_text(page, evidence, "        ", false);
    }
}

/* Without a line to point at, it shows the file's start. */
static void print_flawed_text(Page *page, const cJSON *mark)
{
    const cJSON *place = json_get(mark, "place");
    const char *text = json_text(json_get(mark, "sources"), json_text_or_empty(place, "file"));
    g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", -1);
    int flawed = json_int(place, "line", 0), column = json_int(place, "column", 0);
    int last = MIN((int)g_strv_length(lines), flawed ? flawed + CONTEXT_LINES : MOST_LINES);
    for (int number = MAX(1, flawed - CONTEXT_LINES); number <= last; number++) {
        char *line = g_strchomp(g_strdelimit(lines[number - 1], "\t", ' '));
        g_autofree char *shown =
            g_utf8_substring(line, 0, MIN(g_utf8_strlen(line, -1), WIDEST_LINE));
        page_add(page, number == flawed ? RED : DIM, "  %s %4d ", number == flawed ? ">" : " ",
                 number);
        page_line(page, PLAIN, "%s", shown);
        if (number == flawed && column > 0 && column <= (int)strlen(shown) + 1)
            page_line(page, RED, "         %*s", column, "^");
    }
}

static void print_override(Page *page, const cJSON *override)
{
    g_autofree char *computed = gradebook_score_text(json_get(override, "computed"));
    bool replaces = cJSON_IsNumber(json_get(override, "computed"));
    page_line(page, YELLOW, "  set by %s at %s UTC%s%s: %s", json_text(override, "author"),
              json_text(override, "time"), replaces ? ", in place of " : "",
              replaces ? computed : "", json_text(override, "reason"));
}

static void add_detail(Page *page, const cJSON *mark)
{
    const char *problem = json_text(mark, "problem");
    if (problem)
        page_add(page, RED, "%s: ", problem);
    page_line(page, PLAIN, "%s", json_text_or_empty(mark, "detail"));
}

void student_text_mark(Page *page, const cJSON *exercise, const cJSON *mark)
{
    page_end_line(page);
    add_score(page, json_text(mark, "task"), mark);
    if (cJSON_IsNumber(json_get(mark, "proposed")))
        page_add(page, YELLOW, "  (%g proposed)", json_number(mark, "proposed", 0));
    page_line(page, YELLOW, "%s%s", json_get(mark, "override") ? "  (set by hand)" : "",
              json_flag(mark, "confirm") ? "  (for the teacher to confirm)" : "");
    if (json_text(exercise, "title"))
        page_line(page, DIM, "  %s", json_text(exercise, "title"));
    if (json_text(mark, "formula"))
        page_line(page, CYAN, "  answer: %s", json_text(mark, "formula"));
    if (json_text(mark, "reading"))
        page_line(page, PLAIN, "  read as: %s", json_text(mark, "reading"));
    if (json_text(exercise, "assume"))
        page_line(page, CYAN, "  assuming: %s", json_text(exercise, "assume"));
    page_add(page, PLAIN, "  ");
    add_detail(page, mark);
    print_flawed_text(page, mark);
    if (json_text(mark, "arithmetic") && !json_get(mark, "override"))
        page_line(page, PLAIN, "  score: %s", json_text(mark, "arithmetic"));
    student_text_difference(page, mark, "  ");
    student_text_names(page, "teacher's traces that it gets wrong",
                       json_get(json_get(mark, "traces"), "failed"), NULL);
    print_own_tests(page, json_get(mark, "own_tests"));
    if (!json_is(mark, "problem", "invalid"))
        print_model_tests(page, json_get(mark, "tests"));
    print_lines(page, "note", json_get(mark, "notes"));
    if (json_get(mark, "override"))
        print_override(page, json_get(mark, "override"));
    if (json_get(mark, "confirmed"))
        page_line(page, PLAIN, "  confirmed by %s",
                  json_text(json_get(mark, "confirmed"), "author"));
}

void student_text_receipt(Page *page, const cJSON *receipt)
{
    page_add(page, PLAIN, "handed in at %s UTC", json_text(receipt, "time"));
    if (json_flag(receipt, "late"))
        page_add(page, YELLOW, " (late)");
    page_line(page, PLAIN, ", run %" G_GINT64_FORMAT ", receipt %s", json_int(receipt, "run", 0),
              json_text(receipt, "hash"));
}

static void print_corrections(Page *page, const cJSON *student)
{
    const cJSON *penalty = json_get(student, "penalty"),
                *adjustment = json_get(student, "adjustment");
    g_autofree char *lost = gradebook_score_text(json_get(penalty, "points"));
    if (penalty)
        page_line(page, YELLOW, "late penalty: -%s (%g%%)", lost,
                  100 * json_number(penalty, "share", 0));
    if (adjustment)
        page_line(page, YELLOW, "%+g from %s: %s", json_number(adjustment, "points", 0),
                  json_text(adjustment, "author"), json_text(adjustment, "reason"));
}

void student_text_heading(Page *page, const cJSON *student)
{
    add_score(page, json_text(student, json_text(student, "name") ? "name" : "student"), student);
    page_line(page, YELLOW, "%s", json_flag(student, "late") ? "  (late)" : "");
    if (json_get(student, "handin"))
        student_text_receipt(page, json_get(student, "handin"));
    print_corrections(page, student);
    print_lines(page, "note", json_get(student, "notes"));
}

void student_text(Page *page, const cJSON *book, const cJSON *student)
{
    student_text_heading(page, student);
    const cJSON *exercise = json_first(json_get(book, "exercises"));
    bool traces = false;
    json_each (mark, json_get(student, "exercises")) {
        student_text_mark(page, exercise, mark);
        traces |= cJSON_IsObject(json_get(mark, "witness"));
        exercise = exercise->next;
    }
    if (traces) {
        page_end_line(page);
        page_line(page, DIM,
                  "In a trace, each {} is one moment and lists the predicates that hold.");
    }
}

void student_text_summary(Page *page, const cJSON *student)
{
    json_each (mark, json_get(student, "exercises")) {
        add_score(page, json_text(mark, "task"), mark);
        page_add(page, PLAIN, "; ");
        if (json_get(mark, "override"))
            page_line(page, PLAIN, "%s", json_text(json_get(mark, "override"), "reason"));
        else
            add_detail(page, mark);
    }
    print_corrections(page, student);
}
