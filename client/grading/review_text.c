#include "grading/review_text.h"

#include "grading/student_text.h"

static void print_survivors(Page *page, const cJSON *exercise)
{
    const cJSON *survivors = json_get(exercise, "survivors");
    int mutants = json_int(exercise, "mutants", 0);
    page_line(page, json_first(survivors) ? YELLOW : GREEN,
              ", which catch %d of %d typical wrong formulas",
              mutants - cJSON_GetArraySize(survivors), mutants);
    json_each (survivor, survivors) {
        page_add(page, PLAIN, "  survives: ");
        page_line(page, CYAN, "%s", json_text(survivor, "formula"));
        page_line(page, DIM, "    %s; caught by %s", json_text(survivor, "misconception"),
                  json_text(survivor, "caught_by"));
    }
    if (json_first(survivors))
        page_line(page, PLAIN, "  tests to add:");
    json_each (test, json_get(exercise, "proposals")) {
        g_autofree char *text = json_print(test);
        page_line(page, PLAIN, "    %s%s", text, test->next ? "," : "");
    }
}

void review_text(Page *page, const cJSON *review)
{
    json_each (exercise, json_get(review, "exercises")) {
        const cJSON *flaws = json_get(exercise, "flaws");
        page_add(page, BOLD, "%s: ", json_text(exercise, "task"));
        if (json_first(flaws))
            page_add(page, RED, "refused");
        else
            page_add(page, PLAIN, "%s",
                     json_is(exercise, "kind", "open")     ? "open, so it has no reference"
                     : json_is(exercise, "kind", "manual") ? "marked by hand"
                                                           : "the reference passes its tests");
        if (json_get(exercise, "survivors"))
            print_survivors(page, exercise);
        else
            page_end_line(page);
        json_each (flaw, flaws)
            page_line(page, RED, "  %s", flaw->valuestring);
        json_each (note, json_get(exercise, "notes"))
            page_line(page, YELLOW, "  %s", note->valuestring);
    }
}

void review_text_public(Page *page, const cJSON *public)
{
    page_line(page, PLAIN, "Students get each exercise's name, and nothing but this:");
    json_each (exercise, public) {
        const cJSON *task = json_get(exercise, "shown");
        page_add(page, BOLD, "%s", json_text(exercise, "task"));
        page_line(page, PLAIN, "%s%s", json_text(task, "title") ? ": " : "",
                  json_text_or_empty(task, "title"));
        student_text_names(page, "predicates", json_get(task, "predicates"), NULL);
        student_text_names(page, "the names of what they write", json_get(task, "answer"), NULL);
        if (json_text(task, "property"))
            page_line(page, PLAIN, "  the name of their property: %s", json_text(task, "property"));
        student_text_names(page, "the macros that they define", json_get(task, "bind"), NULL);
        student_text_names(page, "tests", json_get(task, "tests"), "name");
        student_text_names(page, "your files", json_get(exercise, "files"), NULL);
        student_text_names(page, "templates", json_get(exercise, "templates"), NULL);
    }
}
