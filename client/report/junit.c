#include "report/junit.h"

#include "gradebook/gradebook.h"
#include "report/run_text.h"
#include "spind/text.h"

typedef enum { PASSED, FAILED, ERRED, OUTCOMES } Outcome;

typedef struct {
    const char *suite, *name;
    Outcome outcome;
    const char *type, *message, *text;
} Case;

/* An element's counts precede its children, so those are gathered first. */
typedef struct {
    GString *children;
    int counts[OUTCOMES];
} Element;

static void append_escaped(GString *xml, const char *text, bool multiline)
{
    g_autofree char *printable = text_printable(text, multiline);
    g_autofree char *markup = g_markup_escape_text(printable, -1);
    g_autoptr(GString) escaped = g_string_new(markup);
    /* XML has no way to write these two. */
    g_string_replace(escaped, "\xEF\xBF\xBE", "\\ufffe", 0);
    g_string_replace(escaped, "\xEF\xBF\xBF", "\\uffff", 0);
    g_string_append_len(xml, escaped->str, escaped->len);
}

static void append_attribute(GString *xml, const char *name, const char *value)
{
    g_string_append_printf(xml, " %s=\"", name);
    append_escaped(xml, value, false);
    g_string_append_c(xml, '"');
}

static Element element_new(void)
{
    return (Element){.children = g_string_new(NULL)};
}

static void element_finish(Element *element, GString *xml, const char *tag, const char *name)
{
    const int *counts = element->counts;
    g_string_append_printf(xml, "<%s", tag);
    append_attribute(xml, "name", name);
    g_string_append_printf(xml, " tests=\"%d\" failures=\"%d\" errors=\"%d\">\n",
                           counts[PASSED] + counts[FAILED] + counts[ERRED], counts[FAILED],
                           counts[ERRED]);
    g_string_append_len(xml, element->children->str, element->children->len);
    g_string_append_printf(xml, "</%s>\n", tag);
    g_string_free(element->children, true);
}

static void add_case(Element *suite, const Case *test)
{
    GString *xml = suite->children;
    suite->counts[test->outcome]++;
    g_string_append(xml, "  <testcase");
    append_attribute(xml, "classname", test->suite);
    append_attribute(xml, "name", test->name);
    if (test->outcome == PASSED) {
        g_string_append(xml, "/>\n");
        return;
    }
    const char *tag = test->outcome == FAILED ? "failure" : "error";
    g_string_append_printf(xml, ">\n    <%s", tag);
    append_attribute(xml, "type", test->type);
    append_attribute(xml, "message", test->message);
    g_string_append_c(xml, '>');
    append_escaped(xml, test->text, true);
    g_string_append_printf(xml, "</%s>\n  </testcase>\n", tag);
}

static void add_suite(Element *root, Element *suite, const char *name)
{
    for (int outcome = 0; outcome < OUTCOMES; outcome++)
        root->counts[outcome] += suite->counts[outcome];
    element_finish(suite, root->children, "testsuite", name);
}

static void add_trouble(Element *root, const char *name, const char *why)
{
    Element suite = element_new();
    add_case(&suite, &(Case){name, "(finished)", ERRED, "unfinished", why, why});
    add_suite(root, &suite, name);
}

static GString *document(Element *root, const char *name)
{
    GString *xml = g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    element_finish(root, xml, "testsuites", name);
    return xml;
}

/* A run that is still going gets an error, or its report could look like a success. */
static GString *finish(Element *root, const RunView *view)
{
    g_autofree char *name = g_strdup_printf("run %" G_GINT64_FORMAT, view->id);
    if (!run_view_has_ended(view))
        add_trouble(root, name, "the run has not finished, so results are missing");
    return document(root, name);
}

GString *junit_no_run(const char *why)
{
    Element root = element_new();
    add_trouble(&root, "spinctl run", why);
    return document(&root, "spinctl run");
}

static void add_result(Element *suite, const RunView *view, const cJSON *result)
{
    g_auto(Page) page = page_for_file();
    Outcome outcome = json_is(result, "status", "PASS")   ? PASSED
                      : json_is(result, "status", "FAIL") ? FAILED
                                                          : ERRED;
    if (outcome != PASSED)
        run_text_brief(&page, view, result);
    const char *test = json_text(result, "test"), *kind = json_text(result, "kind");
    add_case(suite,
             &(Case){json_text(result, "task"), test ? test : "(file)", outcome,
                     kind ? kind : "holds", json_text_or_empty(result, "detail"), page.text->str});
}

/* They are no tests, so they change no count. */
static void add_left_out(Element *root, const cJSON *files)
{
    Element suite = element_new();
    g_string_append(suite.children, "  <system-out>");
    json_each (file, files) {
        g_autofree char *line = g_strdup_printf("%s: %s", json_text_or_empty(file, "file"),
                                                json_text_or_empty(file, "reason"));
        append_escaped(suite.children, line, false);
        g_string_append_c(suite.children, '\n');
    }
    g_string_append(suite.children, "</system-out>\n");
    add_suite(root, &suite, "(left out)");
}

GString *junit_run(const RunView *view)
{
    Element root = element_new();
    for (const cJSON *result = json_first(view->results); result;) {
        const cJSON *task = run_view_task_of(view, result);
        Element suite = element_new();
        for (; result && run_view_task_of(view, result) == task; result = result->next)
            add_result(&suite, view, result);
        add_suite(&root, &suite, json_text(task, "name"));
    }
    if (run_view_left_out(view))
        add_left_out(&root, run_view_left_out(view));
    return finish(&root, view);
}

static void add_mark(Element *suite, const char *student, const cJSON *mark)
{
    const cJSON *score = json_get(mark, "score");
    Outcome outcome = !cJSON_IsNumber(score)                                        ? ERRED
                      : json_number(mark, "score", 0) < json_number(mark, "max", 0) ? FAILED
                                                                                    : PASSED;
    g_autofree char *earned = gradebook_score_text(score);
    g_autofree char *most = gradebook_score_text(json_get(mark, "max"));
    g_autofree char *message =
        g_strdup_printf("%s of %s: %s", earned, most, json_text_or_empty(mark, "detail"));
    g_autoptr(GString) text = g_string_new(message);
    if (json_text(mark, "formula"))
        g_string_append_printf(text, "\nanswer: %s", json_text(mark, "formula"));
    if (cJSON_IsObject(json_get(mark, "witness"))) {
        g_autofree char *witness = gradebook_witness_text(json_get(mark, "witness"));
        g_string_append_printf(text, "\nonly the %s accepts: %s",
                               json_text_or_empty(mark, "accepted_by"), witness);
    }
    const char *problem = json_text(mark, "problem");
    add_case(suite, &(Case){student, json_text(mark, "task"), outcome,
                            problem ? problem : "marks lost", message, text->str});
}

GString *junit_class(const RunView *view, const cJSON *book)
{
    Element root = element_new();
    json_each (student, json_get(book, "students")) {
        Element suite = element_new();
        json_each (mark, json_get(student, "exercises"))
            add_mark(&suite, json_text(student, "student"), mark);
        add_suite(&root, &suite, json_text(student, "student"));
    }
    return finish(&root, view);
}
