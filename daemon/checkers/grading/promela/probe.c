#include "checkers/grading/promela/probe.h"

#include "checkers/promela/search/search.h"

PmlModel *probe_read(const Specimen *specimen, const char *text, Formula *formula)
{
    g_autoptr(cJSON) check = cJSON_CreateObject();
    json_set_text(check, "model", specimen->path);
    json_set_copy(check, "defines", specimen->defines);
    json_set_text(check, "formula", text);
    json_set_flag(check, "graded", true);
    g_auto(Verdict) unused = {0};
    g_autoptr(GError) failure = NULL;
    g_autoptr(PmlModel) model = reading_load(specimen->job, check, &unused, &failure);
    return model && (!text || formula_read(specimen->job, model, NULL, formula, &unused, &failure))
               ? g_steal_pointer(&model)
               : NULL;
}

const PmlExpr *probe_atom(const Formula *formula, unsigned index)
{
    return pml_operand(formula->conditions->body.at[index + 1], 0);
}

static bool ran_out(const Pan *pan, const GError *failure)
{
    return failure ? g_error_matches(failure, FAULT, FAULT_LIMIT)
                   : pan->report.outcome == PAN_INTERRUPTED;
}

static void search_fully(Pan *pan, GError **failure)
{
    g_clear_error(failure);
    if (pan->job->quick)
        job_postpone(pan->job, NULL, failure);
    else
        search_decide(pan, failure);
}

static ProbeResult result_of(PanOutcome outcome)
{
    return outcome == PAN_HOLDS                                    ? PROBE_HOLDS
           : outcome == PAN_DEADLOCK                               ? PROBE_DEADLOCK
           : pan_is_violation(outcome) && outcome != PAN_BAD_INDEX ? PROBE_VIOLATED
                                                                   : PROBE_UNKNOWN;
}

static ProbeResult search(const Specimen *specimen, PmlModel *model, const Formula *formula,
                          Probe probe)
{
    Job *job = specimen->job;
    g_auto(Verdict) unused = {0};
    g_autoptr(GError) failure = NULL;
    Property property = {.goal = GOAL_SAFETY,
                         .fair = probe.fair,
                         .survey = probe.variant.kind == VARIANT_NONE ? specimen->survey : NULL};
    if (probe.formula &&
        (!formula_to_property(job, formula, formula->ltl, &property, &unused, &failure) ||
         (probe.finite && property.claim_cycles)))
        return PROBE_UNKNOWN;
    if (survey_is_asking(property.survey)) {
        survey_ask(property.survey, &property, false);
        return PROBE_UNKNOWN;
    }
    if (survey_company(&property))
        return result_of(survey_outcome(&property));
    g_autoptr(Subject) subject = subject_new(job, model, &property, &unused, &failure);
    g_auto(Pan) pan = {0};
    if (!subject || !pan_generate(&pan, job, subject, &failure))
        return failure && ran_out(&pan, failure) ? PROBE_UNFINISHED : PROBE_UNKNOWN;
    bool hungry = job->hungry;
    search_briefly(&pan, &failure);
    job->hungry = hungry;
    if (!probe.brief && ran_out(&pan, failure))
        search_fully(&pan, &failure);
    if (ran_out(&pan, failure))
        return PROBE_UNFINISHED;
    return failure ? PROBE_UNKNOWN : result_of(pan.report.outcome);
}

ProbeResult probe_run(const Specimen *specimen, Probe probe)
{
    Job *job = specimen->job;
    if (job->postponed || job_is_cancelled(job) ||
        (survey_is_asking(specimen->survey) && probe.variant.kind != VARIANT_NONE))
        return PROBE_UNKNOWN;
    g_autoptr(PmlModel) model = NULL;
    g_auto(Formula) formula = {0};
    model = probe_read(specimen, probe.formula, &formula);
    if (!model || model->has_c)
        return PROBE_UNKNOWN;
    if (probe.variant.kind != VARIANT_NONE) {
        /* The reading's pass is over, and its budget with it. */
        g_autoptr(GPtrArray) report = pml_report_new();
        pml_source_begin(model->source, NULL, report);
        if (!variant_apply(model, probe.variant, specimen->own))
            return PROBE_UNCHANGED;
    }
    ProbeResult result = search(specimen, model, &formula, probe);
    g_tree_remove_all(job->artifacts);
    return result;
}

static ProbeResult find_run(const Specimen *specimen, const char *formula, bool brief)
{
    g_autofree char *negation = g_strdup_printf("!(%s)", formula);
    return probe_run(specimen, (Probe){.formula = negation, .brief = brief});
}

Prober prober_new(Job *job, Survey *survey)
{
    return (Prober){{job, .own = json_get(job->spec, "own")},
                    survey,
                    g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                    0};
}

void prober_clear(Prober *prober)
{
    g_hash_table_unref(prober->found);
}

void prober_turn_to(Prober *prober, const Test *test)
{
    prober->specimen.path = json_text(test->check, "model");
    prober->specimen.defines = json_get(test->check, "defines");
    prober->specimen.survey = survey_is_about(prober->survey, test->check) ? prober->survey : NULL;
}

static ProbeResult tally(Prober *prober, ProbeResult result)
{
    prober->unfinished += result == PROBE_UNFINISHED;
    return result;
}

ProbeResult prober_run(Prober *prober, Probe probe)
{
    if (survey_is_asking(prober->survey) && !prober->specimen.survey)
        return PROBE_UNKNOWN;
    probe.brief |= prober->unfinished > 0;
    return tally(prober, probe_run(&prober->specimen, probe));
}

static char *key_of(const Prober *prober, const char *formula)
{
    g_autofree char *defines = json_print(prober->specimen.defines);
    return g_strconcat(formula, defines, NULL);
}

ProbeResult prober_find(Prober *prober, const char *formula)
{
    if (survey_is_asking(prober->survey) && !prober->specimen.survey)
        return PROBE_UNKNOWN;
    g_autofree char *key = key_of(prober, formula);
    if (!g_hash_table_contains(prober->found, key))
        g_hash_table_insert(
            prober->found, g_strdup(key),
            GINT_TO_POINTER(find_run(&prober->specimen, formula, prober->unfinished > 0)));
    return tally(prober, GPOINTER_TO_INT(g_hash_table_lookup(prober->found, key)));
}
