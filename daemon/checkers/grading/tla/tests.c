#include "checkers/grading/tla/tests.h"

#include "checkers/grading/own_files.h"
#include "checkers/grading/tla/loan.h"
#include "checkers/grading/tla/quote.h"
#include "checkers/grading/tla/tour.h"
#include "checkers/tla/graded.h"
#include "checkers/tla/tla_checker.h"
#include "spind/grading.h"
#include "spind/tla_config.h"

#include <string.h>

#define ALL_LENT LOAN_PREFIX "all"

void tla_tests_prepare(const Job *job, const Plan *plan, bool of_reference)
{
    for (guint i = 0; i < plan->tests->len; i++) {
        const Test *test = plan->tests->pdata[i];
        const cJSON *profile = json_get(test->source, "profile");
        if (json_text(job->task, "property"))
            json_set_text(test->check, "property", json_text(job->task, "property"));
        if (!of_reference && !profile)
            continue;
        json_set_flag(test->check, "expected", test->expected);
        if (profile)
            json_set_copy(test->check, "profile", profile);
    }
}

static bool is_borrowed(const TlaSpec *spec, const char *name, const cJSON *check)
{
    return !json_is(check, "property", name) && !tla_graded_is_generated(spec, name);
}

static bool borrows(const TlaSpec *spec, const cJSON *check)
{
    for (guint i = 0; spec->own_root && i < spec->properties->len; i++)
        if (is_borrowed(spec, spec->properties->pdata[i], check))
            return true;
    return false;
}

static void configure(LoanRun *run, GString *definitions)
{
    const cJSON *check = run->data;
    TlaSpec *spec = run->spec;
    g_autoptr(GArray) settings = tla_config_read(spec->config);
    GString *config = g_string_new(spec->config);
    g_autoptr(GString) all = g_string_new(" " ALL_LENT " == TRUE");
    for (guint i = settings->len; i-- > 0;) {
        const TlaSetting *setting = &g_array_index(settings, TlaSetting, i);
        if (setting->role != TLA_PROPERTY || !is_borrowed(spec, setting->name, check))
            continue;
        g_string_insert(config, setting->start, LOAN_LENT);
        g_autofree char *definition = g_strdup_printf(" " LOAN_LENT "%s == " LOAN_TEACHERS "!%s ",
                                                      setting->name, setting->name);
        if (!strstr(definitions->str, definition))
            g_string_append(definitions, definition);
        g_string_append_printf(all, " /\\ " LOAN_LENT "%s", setting->name);
    }
    g_string_append(definitions, all->str);
    g_free(spec->config);
    spec->config = g_string_free(config, false);
    tla_spec_tell(spec, "describe", ALL_LENT);
    tour_ask(spec, json_flag(check, "expected"), !json_get(check, "profile"),
             run->teachers_modules);
}

static void measure(const cJSON *check, const TlcOutput *output, const char *teachers,
                    Verdict *verdict)
{
    const cJSON *profile = json_get(check, "profile");
    g_autofree char *doubt = profile ? tour_doubt(profile, output) : NULL;
    if (doubt)
        verdict_suspect(verdict, "%s", doubt);
    cJSON *made = profile ? NULL : tour_profile(output, teachers);
    if (!made)
        return;
    json_set_text(made, "model", json_text(check, "model"));
    json_set(verdict_evidence(verdict), "profile", made);
}

static void doubt_definitions(const LoanRun *run, Verdict *verdict)
{
    g_auto(LoanedProperty) all = {0};
    g_autofree char *cause = loan_explain(run);
    if (loan_describe(run, ALL_LENT, &all) && all.lacking)
        verdict_suspect(verdict, "the reference's properties observe %s, which the spec lacks",
                        all.lacking);
    else
        verdict_suspect(verdict,
                        "the spec has its own definition of a property; with the reference's, %s",
                        cause);
}

/* Fails only at a limit, or through a fault of ours. */
static bool check_borrowed(Job *job, Verdict *verdict, GError **error)
{
    const cJSON *check = job->check, *profile = json_get(check, "profile");
    g_autofree char *lender = profile
                                  ? g_strconcat(REFERENCE_FOLDER, json_text(profile, "model"), NULL)
                                  : g_strdup(json_text(check, "model"));
    g_auto(Loan) loan = {job, json_text(check, "config"), json_get(check, "defines"),
                         .teachers = lender};
    g_auto(LoanRun) run = {json_text(check, "model"), configure, .data = (void *)check};
    if (loan_run(&loan, &run) == PROBE_UNFINISHED || loan_failed(&run)) {
        g_propagate_error(error, g_steal_pointer(&run.error));
        return false;
    }
    if (run.verdict.outcome == verdict->outcome && g_strcmp0(run.verdict.kind, verdict->kind) == 0)
        measure(check, run.output, run.teachers_modules, verdict);
    else if (profile)
        doubt_definitions(&run, verdict);
    return true;
}

/* An answer may bring its own copy of one of them, so the reference decides. */
static char *list_teachers(const Job *job, const TlaSpec *spec)
{
    const char *known = json_text(json_get(job->check, "profile"), "teachers");
    GString *names = g_string_new(known);
    for (guint i = 0; !known && !spec->own_root && i < spec->modules->len; i++) {
        const TlaModule *module = spec->modules->pdata[i];
        if (!own_files_have(job, module->path))
            g_string_append_printf(names, "%s%s", names->len ? "," : "", module->outline.name);
    }
    return g_string_free(names, false);
}

bool tla_tests_check(Job *job, Verdict *verdict, GError **error)
{
    const cJSON *check = job->check;
    g_autoptr(TlaSpec) spec = tla_gather(job, check, error);
    if (!spec)
        return false;
    spec->own_property = json_text(check, "property");
    spec->own_root = own_files_have(job, json_text(check, "model"));
    bool measured = json_get(check, "expected"), expected = json_flag(check, "expected");
    bool in_one_run = !borrows(spec, check);
    g_autofree char *teachers = list_teachers(job, spec);
    if (measured && in_one_run)
        tour_ask(spec, expected, !json_get(check, "profile"), teachers);
    g_autoptr(TlcOutput) output = NULL;
    if (!tla_decide(job, spec, verdict, &output, error))
        return false;
    quote_violated(spec, verdict);
    if (!measured || expected != (verdict->outcome == VERDICT_HOLDS))
        return true;
    if (in_one_run)
        measure(check, output, teachers, verdict);
    return in_one_run || check_borrowed(job, verdict, error);
}
