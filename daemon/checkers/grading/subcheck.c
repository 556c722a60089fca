#include "checkers/grading/subcheck.h"

#include "checkers/promela/promela.h"
#include "checkers/tla/tla_checker.h"
#include "spind/formats.h"

const Checker *subcheck_language(const Job *job)
{
    const char *model = json_text(job->check ? job->check : job->task, "model");
    return format_is(model ? model : job->entry, LANGUAGE_TLA) ? &TLA_CHECKER : &PROMELA_CHECKER;
}

bool subcheck_open(Job *job, Plan *plan, GError **error)
{
    bool quick = job->quick;
    job->quick = false;
    bool opened = subcheck_language(job)->open(job, plan, error);
    job->quick = quick;
    return opened;
}

static bool attempt(Job *job, const cJSON *check, bool quick, const cJSON *resume, Verdict *verdict,
                    GError **error)
{
    Job outer = *job;
    job->check = check;
    job->quick = quick;
    job->resume = resume;
    bool decided = subcheck_language(job)->check(job, verdict, error);
    job->check = outer.check;
    job->quick = outer.quick;
    job->resume = outer.resume;
    return decided;
}

bool subcheck_run(Job *job, const cJSON *check, Verdict *verdict, GError **error)
{
    bool decided = attempt(job, check, !json_flag(check, "long"), NULL, verdict, error);
    if (decided || !job->postponed || job->quick)
        return decided;
    g_autoptr(cJSON) resume = g_steal_pointer(&job->postponed);
    g_clear_error(error);
    verdict_clear(verdict);
    return attempt(job, check, false, resume, verdict, error);
}
