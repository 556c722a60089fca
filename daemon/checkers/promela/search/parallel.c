#include "checkers/promela/search/parallel.h"

#include "checkers/spin/parallel/launch.h"

bool parallel_search_suits(const Pan *pan)
{
    return !pan->parallel_refused && !pan->subject->model->has_c &&
           !pan->subject->claim_times_out && parallel_supports(pan->header);
}

bool parallel_search_reduces(const Pan *pan)
{
    return !pan->subject->sees_steps;
}

static char *private_lines(const Subject *subject)
{
    GString *lines = g_string_new(NULL);
    for (guint line = 1; line <= subject->listing->lines->len; line++)
        g_string_append_c(lines, subject_is_private(subject, line) ? '1' : '0');
    return g_string_free(lines, false);
}

bool parallel_search_run(Pan *pan, const ParallelSearch *search, GError **error)
{
    const Subject *subject = pan->subject;
    ParallelBuild build = {.header = pan->header,
                           .claim = subject->goal == GOAL_LTL || subject->goal == GOAL_NEVER,
                           .progress = subject->goal == GOAL_PROGRESS,
                           .vector = MAX(pan->build.vector, PARALLEL_LEAST_VECTOR)};
    if (pan->module_vector != build.vector && !parallel_compile(pan->job, &build, error))
        return false;
    pan->module_vector = build.vector;
    g_autofree char *lines =
        search->reduce && parallel_search_reduces(pan) ? private_lines(subject) : NULL;
    ParallelRun run = {.cycles = subject->cycles,
                       .fair = subject->fair,
                       .index_violates = subject->goal == GOAL_SAFETY,
                       .private_lines = lines,
                       .most_depth = search->most_depth,
                       .most_states = search->most_states,
                       .seconds = search->patience};
    g_auto(ProcessResult) result = {0};
    bool ended = parallel_run(pan->job, &build, &run, &result, &pan->report, error);
    if (result.output)
        pan_keep_output(pan, result.output->str);
    pan->parallel_refused = pan->report.outcome == PAN_UNSUPPORTED ||
                            pan->report.outcome == PAN_CRASHED ||
                            pan->report.outcome == PAN_CONFUSED;
    return ended;
}
