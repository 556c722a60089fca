#include "checkers/promela/evidence/side_search.h"

#include "checkers/promela/search/search.h"
#include "checkers/promela/together/survey.h"

static SideAnswer answer_of(PanOutcome outcome)
{
    return outcome == PAN_HOLDS        ? SIDE_HOLDS
           : pan_is_violation(outcome) ? SIDE_VIOLATED
                                       : SIDE_UNKNOWN;
}

bool side_search(Job *job, PmlModel *model, const Property *property, SideAnswer *answer,
                 GError **error)
{
    if (survey_is_asking(property->survey))
        survey_ask(property->survey, property, true);
    *answer = answer_of(survey_outcome(property));
    if (*answer != SIDE_UNKNOWN || survey_is_asking(property->survey))
        return true;
    GBytes *kept = files_get(job->artifacts, VERIFIER_LOG);
    g_autoptr(GBytes) log = kept ? g_bytes_ref(kept) : NULL;
    g_autoptr(GError) failure = NULL;
    g_auto(Verdict) unused = {0};
    g_autoptr(Subject) subject = subject_new(job, model, property, &unused, &failure);
    g_auto(Pan) pan = {0};
    if (subject && pan_generate(&pan, job, subject, &failure))
        search_briefly(&pan, &failure);
    if (log)
        files_put(job->artifacts, VERIFIER_LOG, log);
    if (failure && (job->postponed || g_error_matches(failure, FAULT, FAULT_CANCELLED))) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    job->hungry = false;
    *answer = failure ? SIDE_UNKNOWN : answer_of(pan.report.outcome);
    return true;
}
