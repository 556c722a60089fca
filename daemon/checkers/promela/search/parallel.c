#include "checkers/promela/search/parallel.h"

#include "checkers/spin/parallel/launch.h"
#include "checkers/spin/parallel/program.h"

/* Each thread keeps a table for every byte of the state that varies. */
#define LARGEST_VECTOR (4 * PARALLEL_LEAST_VECTOR)

bool parallel_search_suits(const Pan *pan)
{
    return !pan->parallel_refused && pan->build.vector <= LARGEST_VECTOR &&
           !pan->subject->model->has_c && !pan->subject->claim_times_out &&
           parallel_supports(pan->header);
}

bool parallel_search_reduces(const Pan *pan)
{
    return !pan->subject->sees_steps;
}

static bool looks_at_channel(const PmlExpr *expr, G_GNUC_UNUSED void *unused)
{
    return expr->kind == PML_POLL || pml_is_probe(expr) || pml_is_op(expr, "len");
}

/* The search sees who uses a channel in a step, but not in an initial value. */
static bool starts_from_channels(const Subject *subject)
{
    pml_each (process, subject->plain->processes)
        pml_each (variable, process->variables)
            if (pml_find_among(&variable->initial, looks_at_channel, NULL))
                return true;
    return false;
}

static LineKind kind_of_line(const Subject *subject, guint number, bool transfers)
{
    const PmlLine *line = pml_line(subject->listing, number);
    const PmlStmt *stmt = line->stmt;
    if (subject_is_private(subject, number))
        return LINE_PRIVATE;
    if (!transfers || !stmt || line->d_step ||
        pml_find_among(&stmt->operands, looks_at_channel, NULL))
        return LINE_UNKNOWN;
    if (stmt->kind != PML_SEND && stmt->kind != PML_RECEIVE)
        return LINE_SHARED;
    const PmlChannel *channel = pml_operand(stmt, 0)->variable->channel;
    PmlStmt operands_alone = {.kind = PML_PRINT, .operands = stmt->operands};
    return stmt->op[1] ? LINE_UNKNOWN
           : (!channel || channel->capacity) && pml_is_private(subject->sharing, &operands_alone)
               ? LINE_PRIVATE_TRANSFER
               : LINE_SHARED_TRANSFER;
}

static char *private_lines(const Subject *subject)
{
    GString *lines = g_string_new(NULL);
    bool transfers = !starts_from_channels(subject);
    for (guint line = 1; line <= subject->listing->lines->len; line++)
        g_string_append_c(lines, kind_of_line(subject, line, transfers));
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
    const GArray *given = search->questions;
    Question own = {0, subject->cycles, subject->fair, subject->goal == GOAL_SAFETY};
    ParallelRun run = {.questions = given ? (const Question *)given->data : &own,
                       .question_count = given ? given->len : 1,
                       .hunts = !given && !search->most_states,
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
