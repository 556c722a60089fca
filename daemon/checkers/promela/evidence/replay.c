#include "checkers/promela/evidence/replay.h"

#include "checkers/promela/evidence/transitions.h"
#include "promela/analysis/values.h"

#define BYTES_PER_STEP 200 /* that spin prints besides variables */

typedef struct {
    gint64 depth, process, transition;
    gint64 claim_depth; /* of the claim's last move so far */
} Move;

/* A trail has a line "DEPTH:PROCESS:TRANSITION" for each move. Those with a depth below 0 say that
 * process 0 is a claim (-2), or mark something else. Appends the moves of the model, as Move. */
static Move read_moves(GBytes *trail, GArray *moves)
{
    Move move = {0}, last = {.process = -1};
    bool has_claim = false;
    for (const char *line = g_bytes_get_data(trail, NULL); line && *line;) {
        char *rest;
        move.depth = g_ascii_strtoll(line, &rest, 10);
        move.process = (gint64)(int)g_ascii_strtoll(rest + (*rest == ':'), &rest, 10) - has_claim;
        move.transition = g_ascii_strtoll(rest + (*rest == ':'), NULL, 10);
        has_claim |= move.depth == -2;
        move.claim_depth = move.depth > 0 && move.process < 0 ? move.depth : move.claim_depth;
        last = move.depth > 0 ? move : last;
        if (moves && move.depth > 0 && move.process >= 0)
            g_array_append_val(moves, move);
        line += strcspn(line, "\n");
        line += *line == '\n';
    }
    return last;
}

bool replay_ends_in_claim(GBytes *trail)
{
    return read_moves(trail, NULL).process < 0;
}

static bool has_claim(const Subject *subject)
{
    return subject->goal == GOAL_LTL || subject->goal == GOAL_NEVER;
}

static bool run_spin(const Pan *pan, const char *flags, gint64 from, gint64 before,
                     ProcessResult *result, GError **error)
{
    g_autofree char *line = g_strdup_printf(
        "-t -T -g -l%s -j%" G_GINT64_FORMAT " -u%" G_GINT64_FORMAT, flags, from, before);
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    /* spin replays a non-progress cycle without pan's claim. */
    const Subject *subject = pan->subject;
    g_autoptr(PmlListing) unclaimed = subject->goal == GOAL_PROGRESS && subject->discounts_claim
                                          ? pml_print(subject->plain, PML_FOR_TOOLS, false)
                                          : NULL;
    g_autoptr(GString) text = g_string_new((unclaimed ? unclaimed : subject->listing)->text->str);
    /* Here alone spin counts the claim among the pids. */
    if (has_claim(subject))
        g_string_replace(text, "get_priority(", "get_priority(1 + ", 0);
    return verifier_run_spin(pan->job, (Stage){.kind = STAGE_REPLAY}, text->str,
                             (const char *const *)words, result, error);
}

static bool has_records(const PmlModel *model)
{
    pml_each (unit, model->units)
        if (unit->record)
            return true;
    return false;
}

static bool transcribe(const Pan *pan, GBytes *trail, Transcript *transcript, GError **error)
{
    g_autoptr(GArray) moves = g_array_new(false, false, sizeof(Move));
    Move last = read_moves(trail, moves);
    g_auto(ProcessResult) result = {0};
    if (!run_spin(pan, "", 0, 1, &result, error))
        return false;
    /* At worst spin prints the whole state after each step. */
    gint64 room =
        stage_limits(pan->job, STAGE_REPLAY).output_mb * MIB / (has_claim(pan->subject) ? 4 : 2);
    gint64 most = MIN(room / (gint64)(result.output->len + BYTES_PER_STEP), TRANSCRIPT_MAX_STEPS);
    transcript_read_state(transcript, result.output->str, 0);

    gint64 skipped = MAX((gint64)moves->len - MAX(most, 1), 0);
    gint64 from = skipped ? g_array_index(moves, Move, skipped).depth : 0;
    if (skipped) {
        if (!run_spin(pan, "", from, from, &result, error))
            return false;
        transcript_read_state(transcript, result.output->str, skipped);
    }
    /* Only with -w does spin show that a structure changed, and only with -v that the claim
     * cannot follow. It dies of a division by zero. */
    g_autofree char *flags = g_strconcat(" -p -s -r", has_records(pan->subject->model) ? " -w" : "",
                                         has_claim(pan->subject) ? " -v" : "", NULL);
    PanOutcome outcome = pan->report.outcome;
    /* After the claim has ended, pan's trail has a move that it only tried. */
    gint64 before = outcome == PAN_DIVISION                           ? last.depth
                    : outcome == PAN_CLAIM_ENDED && last.process >= 0 ? last.claim_depth + 1
                                                                      : 0;
    if (!run_spin(pan, flags, from, before, &result, error))
        return false;
    transcript_read_steps(transcript, result.output->str,
                          (outcome == PAN_ASSERTION || outcome == PAN_BAD_INDEX) &&
                              last.process >= 0 && !pan->subject->model->has_c);
    return true;
}

bool replay_trail(const Pan *pan, GBytes *trail, Replay *replay, GError **error)
{
    Transcript *transcript = transcript_new(pan->subject);
    bool replayed = job_write(pan->job, VERIFIER_TRAIL, g_bytes_get_data(trail, NULL), error) &&
                    transcribe(pan, trail, transcript, error);
    PanOutcome outcome = pan->report.outcome;
    *replay = transcript_finish(transcript, outcome == PAN_DEADLOCK,
                                outcome == PAN_ACCEPTANCE_CYCLE || outcome == PAN_NON_PROGRESS);
    if (outcome == PAN_DIVISION)
        replay->last_pid = (int)CLAMP(read_moves(trail, NULL).process, 0, STATE_MAX_PROCESSES - 1);
    return replayed;
}

static bool is_stuck(const Subject *subject, const Replay *replay)
{
    bool any = false;
    for (guint i = 0; i < replay->stands->len; i++) {
        const Stand *stand = &g_array_index(replay->stands, Stand, i);
        const PmlLine *line = pml_line(subject->listing, stand->line);
        any |= !stand->may_end;
        if (line->stmt && !line->process->provided && line->stmt->kind < PML_ELSE &&
            !pml_can_block(line->stmt))
            return false;
    }
    return any;
}

bool replay_confirms(const Pan *pan, const Replay *replay)
{
    const Subject *subject = pan->subject;
    /* Of several instances that `p@label` could mean, pan takes the first and spin the last. */
    if (subject->model->has_c || pan->crowded)
        return true;
    switch (replay->derailed ? PAN_CONFUSED : pan->report.outcome) {
    case PAN_CONFUSED:
        return false;
    case PAN_ASSERTION:
        return replay->fails_assertion || replay->inexact;
    case PAN_BAD_INDEX:
        return replay->fails_index;
    case PAN_DEADLOCK:
        return is_stuck(subject, replay);
    default:
        return true;
    }
}

static bool may_divide_by_zero(const PmlExpr *expr, G_GNUC_UNUSED void *data)
{
    int divisor;
    return expr->kind == PML_BINARY && pml_among(expr->op, " / % ") &&
           !(pml_constant(pml_operand(expr, 1), &divisor) && divisor);
}

const PmlStmt *replay_erring_statement(const Pan *pan, GBytes *trail)
{
    g_autoptr(GArray) lines = transition_lines(pan->job);
    guint64 line = transition_line(lines, read_moves(trail, NULL).transition);
    const PmlStmt *stmt = subject_statement(pan->subject, line);
    if (pan->report.outcome != PAN_DIVISION)
        return stmt && !pml_is_compound(stmt) ? stmt : NULL;
    /* One move may be several statements. */
    while (stmt && !pml_find_among(&stmt->operands, may_divide_by_zero, NULL))
        stmt = subject_statement(pan->subject, ++line);
    return stmt;
}
