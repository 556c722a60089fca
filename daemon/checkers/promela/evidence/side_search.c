#include "checkers/promela/evidence/side_search.h"

#include "checkers/promela/search/search.h"

bool side_search(Job *job, PmlModel *model, const Property *property, SideAnswer *answer,
                 GError **error)
{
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
    *answer = failure                                ? SIDE_UNKNOWN
              : pan.report.outcome == PAN_HOLDS      ? SIDE_HOLDS
              : pan_is_violation(pan.report.outcome) ? SIDE_VIOLATED
                                                     : SIDE_UNKNOWN;
    return true;
}
