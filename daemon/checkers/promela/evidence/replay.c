#include "checkers/promela/evidence/replay.h"

#include "checkers/promela/evidence/transcript.h"

#include <string.h>

#define BYTES_PER_STEP 200 /* that spin prints besides variables */

typedef struct {
    gint64 depth, process;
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
        move.process = (gint64)(int)g_ascii_strtoll(rest + (*rest == ':'), NULL, 10) - has_claim;
        has_claim |= move.depth == -2;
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

static bool run_spin(const Pan *pan, const char *flags, gint64 from, gint64 before,
                     ProcessResult *result, GError **error)
{
    g_autofree char *line = g_strdup_printf(
        "-t -T -g -l%s -j%" G_GINT64_FORMAT " -u%" G_GINT64_FORMAT, flags, from, before);
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    /* spin replays a non-progress cycle without pan's claim. */
    g_autoptr(GString) text = g_string_new(pan->text);
    if (pan->subject->goal == GOAL_PROGRESS)
        g_string_replace(text, SUBJECT_PROCESS_COUNT, "_nr_pr", 0);
    return verifier_run_spin(pan->job, (Stage){.kind = STAGE_REPLAY}, text->str,
                             (const char *const *)words, result, error);
}

static bool replay(const Pan *pan, GBytes *trail, Transcript *transcript, GError **error)
{
    g_autoptr(GArray) moves = g_array_new(false, false, sizeof(Move));
    Move last = read_moves(trail, moves);
    g_auto(ProcessResult) result = {0};
    if (!run_spin(pan, "", 0, 1, &result, error))
        return false;
    /* At worst spin prints the whole state after each step. */
    gint64 room = stage_limits(pan->job, STAGE_REPLAY).output_mb * MIB / 2;
    gint64 most = MIN(room / (gint64)(result.output->len + BYTES_PER_STEP), TRANSCRIPT_MAX_STEPS);
    transcript_read_state(transcript, result.output->str, 0);

    gint64 skipped = MAX((gint64)moves->len - MAX(most, 1), 0);
    gint64 from = skipped ? g_array_index(moves, Move, skipped).depth : 0;
    if (skipped) {
        if (!run_spin(pan, "", from, from, &result, error))
            return false;
        transcript_read_state(transcript, result.output->str, skipped);
    }
    /* Only with -w does spin show that a structure changed. It dies of a division by zero. */
    PanOutcome outcome = pan->report.outcome;
    if (!run_spin(pan, pan->subject->model->has_typedef ? " -p -s -r -w" : " -p -s -r", from,
                  outcome == PAN_DIVISION ? last.depth : 0, &result, error))
        return false;
    transcript_read_steps(transcript, result.output->str,
                          (outcome == PAN_ASSERTION || outcome == PAN_BAD_INDEX) &&
                              last.process >= 0 && !pan->subject->model->has_c);
    return true;
}

cJSON *replay_trail(const Pan *pan, GBytes *trail, char **place, GError **error)
{
    Transcript *transcript = transcript_new(pan->subject);
    bool replayed = job_write(pan->job, VERIFIER_TRAIL, g_bytes_get_data(trail, NULL), error) &&
                    replay(pan, trail, transcript, error);
    *place = replayed ? transcript_last_place(transcript) : NULL;
    PanOutcome outcome = pan->report.outcome;
    g_autoptr(cJSON) counterexample =
        transcript_finish(transcript, outcome == PAN_DEADLOCK,
                          outcome == PAN_ACCEPTANCE_CYCLE || outcome == PAN_NON_PROGRESS);
    return replayed ? g_steal_pointer(&counterexample) : NULL;
}
