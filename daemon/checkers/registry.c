#include "checkers/checker.h"

#include "checkers/grading/grading_checker.h"
#include "checkers/grading/model_checker.h"
#include "checkers/promela/promela.h"
#include "checkers/tla/tla_checker.h"
#include "checkers/trace/trace_checker.h"
#include "spind/course/own_json.h"
#include "spind/fault.h"
#include "spind/formats.h"
#include "spind/json_file.h"

static const Checker *const CHECKERS[] = {
    &MODEL_CHECKER, &GRADING_CHECKER, &TRACE_CHECKER, &PROMELA_CHECKER, &TLA_CHECKER, NULL,
};

const Checker *checker_named(const char *name)
{
    for (const Checker *const *checker = CHECKERS; *checker; checker++)
        if (g_strcmp0((*checker)->name, name) == 0)
            return *checker;
    return NULL;
}

const Checker *checker_for_task(Job *job, GError **error)
{
    GBytes *content = job_file(job, job->entry, error);
    if (!content)
        return NULL;
    bool is_students =
        json_is(job->spec, "grading", "answer") || json_is(job->spec, "grading", "public");
    if (path_has_extension(job->entry, ".json") && !job->task &&
        !(job->task = is_students ? own_json_parse(content, job->entry, false, error)
                                  : json_file_parse(content, job->entry, error)))
        return NULL;
    for (const Checker *const *checker = CHECKERS; *checker; checker++)
        if ((*checker)->accepts(job))
            return *checker;

    g_autofree char *known = format_extensions();
    if (job->task)
        fault_in(error, FAULT_INPUT, job->entry,
                 "model: must be the path of a Promela or TLA+ file");
    else
        fault_in(error, FAULT_INPUT, job->entry, "a task's name must end in one of %s", known);
    return NULL;
}
