#include "checkers/checker.h"

#include "spind/fault.h"
#include "spind/text.h"

#define LONGEST_NOTE 500

static void decide(Verdict *verdict, int outcome, const char *kind, char *detail)
{
    g_free(verdict->detail);
    g_clear_error(&verdict->error);
    verdict->outcome = outcome;
    verdict->kind = kind;
    verdict->detail = detail;
}

void verdict_holds(Verdict *verdict, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    decide(verdict, VERDICT_HOLDS, NULL, g_strdup_vprintf(format, args));
    va_end(args);
}

void verdict_violated(Verdict *verdict, const char *kind, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    decide(verdict, VERDICT_VIOLATED, kind, g_strdup_vprintf(format, args));
    va_end(args);
}

void verdict_error(Verdict *verdict, const GError *error)
{
    decide(verdict, VERDICT_ERROR, fault_name(error), g_strdup(error->message));
    const FaultPlace *place = fault_place(error);
    if (place && !verdict->file)
        verdict_place(verdict, place->file, place->line, place->column);
    verdict->error = g_error_copy(error);
}

void verdict_place(Verdict *verdict, const char *file, unsigned line, unsigned column)
{
    g_free(verdict->file);
    verdict->file = g_strdup(file);
    verdict->line = line;
    verdict->column = column;
}

cJSON *verdict_evidence(Verdict *verdict)
{
    if (!verdict->evidence)
        verdict->evidence = cJSON_CreateObject();
    return verdict->evidence;
}

cJSON *verdict_add_diagnostic(Verdict *verdict)
{
    cJSON *known = json_get(verdict_evidence(verdict), "diagnostics");
    return json_append_object(known ? known : json_set_array(verdict->evidence, "diagnostics"));
}

static void add_line(Verdict *verdict, const char *key, const char *text)
{
    g_autofree char *line = text_excerpt(text, LONGEST_NOTE);
    cJSON *lines = json_get(verdict_evidence(verdict), key);
    json_append_text(lines ? lines : json_set_array(verdict->evidence, key), line);
}

void verdict_note(Verdict *verdict, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    add_line(verdict, "notes", text);
}

void verdict_suspect(Verdict *verdict, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    add_line(verdict, "notes", text);
    add_line(verdict, "suspicions", text);
    json_set_flag(verdict->evidence, "suspect", true);
}

void verdict_clear(Verdict *verdict)
{
    g_free(verdict->detail);
    g_clear_error(&verdict->error);
    g_free(verdict->file);
    cJSON_Delete(verdict->evidence);
    *verdict = (Verdict){0};
}

static void test_free(void *data)
{
    Test *test = data;
    g_free(test->name);
    verdict_clear(&test->verdict);
    cJSON_Delete(test->check);
    g_clear_pointer(&test->artifacts, g_tree_unref);
    g_free(test);
}

Plan *plan_new(void)
{
    Plan *plan = g_new(Plan, 1);
    *plan =
        (Plan){.tests = g_ptr_array_new_with_free_func(test_free), .info = cJSON_CreateObject()};
    return plan;
}

Test *plan_add_test(Plan *plan, const char *name, bool expected)
{
    Test *test = g_new(Test, 1);
    *test = (Test){.name = g_strdup(name), .expected = expected};
    g_ptr_array_add(plan->tests, test);
    return test;
}

void plan_free(Plan *plan)
{
    g_ptr_array_unref(plan->tests);
    cJSON_Delete(plan->info);
    verdict_clear(&plan->failure);
    g_free(plan);
}
