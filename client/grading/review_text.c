#include "grading/review_text.h"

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
                     json_is(exercise, "kind", "open") ? "open, so it has no reference"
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
