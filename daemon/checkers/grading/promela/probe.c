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

static ProbeResult search(Job *job, PmlModel *model, const Formula *formula, Probe probe)
{
    g_auto(Verdict) unused = {0};
    g_autoptr(GError) failure = NULL;
    Property property = {.goal = GOAL_SAFETY, .fair = probe.fair};
    if (probe.formula &&
        (!formula_to_property(job, formula, formula->ltl, &property, &unused, &failure) ||
         (probe.finite && property.claim_cycles)))
        return PROBE_UNKNOWN;
    g_autoptr(Subject) subject = subject_new(job, model, &property, &unused, &failure);
    g_auto(Pan) pan = {0};
    if (!subject || !pan_generate(&pan, job, subject, &failure) || !search_briefly(&pan, &failure))
        return PROBE_UNKNOWN;
    PanOutcome outcome = pan.report.outcome;
    return outcome == PAN_HOLDS                                    ? PROBE_HOLDS
           : outcome == PAN_DEADLOCK                               ? PROBE_DEADLOCK
           : pan_is_violation(outcome) && outcome != PAN_BAD_INDEX ? PROBE_VIOLATED
                                                                   : PROBE_UNKNOWN;
}

ProbeResult probe_run(const Specimen *specimen, Probe probe)
{
    Job *job = specimen->job;
    if (job->postponed || job_is_cancelled(job))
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
    bool hungry = job->hungry;
    ProbeResult result = search(job, model, &formula, probe);
    job->hungry = hungry;
    g_tree_remove_all(job->artifacts);
    return result;
}

ProbeResult probe_find(const Specimen *specimen, const char *formula)
{
    g_autofree char *negation = g_strdup_printf("!(%s)", formula);
    return probe_run(specimen, (Probe){.formula = negation});
}
