#include "checkers/promela/finding.h"

#include "checkers/promela/evidence/explanation.h"
#include "checkers/promela/evidence/replay.h"
#include "checkers/promela/wording.h"
#include "promela/text/place.h"

typedef struct {
    const Pan *pan;
    const Subject *subject;
    Verdict *verdict;
    Replay replay;
    bool in_claim;       /* the claim took the last step */
    const PmlStmt *stmt; /* of the model's last step, or NULL */
    char *at;            /* " at FILE:LINE" of that, or "" */
    char *text;          /* ": STATEMENT" of that, or "" */
} Finding;

static void place_at(const Finding *finding, const PmlStmt *stmt)
{
    if (stmt)
        verdict_place_at(finding->verdict, finding->subject->model, stmt->first);
}

static void place_at_claim(const Finding *finding)
{
    pml_each (process, finding->subject->plain->processes)
        if (process->kind == PML_NEVER)
            verdict_place_at(finding->verdict, finding->subject->model, process->token);
}

static void judge_claim(const Finding *finding)
{
    bool cycles =
        finding->pan->report.outcome == PAN_ACCEPTANCE_CYCLE && finding->replay.counterexample;
    const char *how = cycles && finding->replay.stutters ? " by a run that ends or deadlocks"
                      : cycles                           ? " by a run that repeats for ever"
                      : finding->stmt                    ? " after the step"
                                                         : "";
    const char *at = cycles ? "" : finding->at;
    if (*at)
        place_at(finding, finding->stmt);
    else
        place_at_claim(finding);
    if (finding->subject->goal == GOAL_LTL)
        verdict_violated(finding->verdict, "ltl", "the formula is violated%s%s", how, at);
    else if (finding->subject->goal == GOAL_NEVER)
        verdict_violated(finding->verdict, "never", "the never claim is matched%s%s", how, at);
    else
        verdict_violated(finding->verdict, "acceptance", "an accept label is passed for ever%s",
                         how);
}

static void judge_deadlock(const Finding *finding)
{
    g_autoptr(GString) who = g_string_new(NULL);
    const GArray *stands = finding->replay.stands;
    for (guint i = 0; stands && i < stands->len; i++) {
        const Stand *stand = &g_array_index(stands, Stand, i);
        if (stand->may_end)
            continue;
        if (!who->len)
            place_at(finding, stand_statement(finding->subject, stand));
        g_autofree char *sentence = stand_sentence(finding->subject, stand, "waits");
        g_string_append_printf(who, "%s%s", who->len ? ", " : ": ", sentence);
    }
    verdict_violated(finding->verdict, "deadlock", "deadlock%s", who->str);
}

static void judge_assertion(const Finding *finding)
{
    const PmlStmt *stmt = finding->stmt;
    g_autofree char *condition = NULL;
    if (stmt && stmt->kind == PML_ASSERT)
        condition = pml_quote(finding->subject->model->source, pml_operand(stmt, 0)->first,
                              pml_operand(stmt, 0)->last);
    place_at(finding, stmt);
    verdict_violated(finding->verdict, "assertion", "assertion violated%s%s%s", finding->at,
                     condition ? ": " : "", condition ? condition : "");
}

static bool refuse_mishap(const Finding *finding, const char *what, GError **error)
{
    if (finding->in_claim) {
        place_at_claim(finding);
        return fault(error, FAULT_RUNTIME, "%s, in the claim", what);
    }
    g_autofree char *place = finding->stmt
                                 ? pml_where(finding->subject->model->source, finding->stmt->first)
                                 : g_strdup(pml_model_path(finding->subject->model));
    verdict_place(finding->verdict, pml_model_path(finding->subject->model), 0, 0);
    place_at(finding, finding->stmt);
    return fault(error, FAULT_RUNTIME, "%s%s: %s", place, finding->text, what);
}

static bool judge_outcome(const Finding *finding, GError **error)
{
    const Subject *subject = finding->subject;
    const PanReport *report = &finding->pan->report;
    Verdict *verdict = finding->verdict;
    switch (report->outcome) {
    case PAN_ASSERTION:
    case PAN_ACCEPTANCE_CYCLE:
    case PAN_CLAIM_ENDED:
        (subject->goal == GOAL_SAFETY ? judge_assertion : judge_claim)(finding);
        return true;
    case PAN_BAD_INDEX:
        if (subject->goal != GOAL_SAFETY)
            return refuse_mishap(finding, "an array index is out of bounds", error);
        place_at(finding, finding->stmt);
        verdict_violated(verdict, "index", "an array index is out of bounds%s%s", finding->at,
                         finding->text);
        return true;
    case PAN_DEADLOCK:
        judge_deadlock(finding);
        return true;
    case PAN_NON_PROGRESS:
        verdict_violated(verdict, "non-progress", "a cycle passes no progress label");
        return true;
    case PAN_TRACE:
        place_at(finding, finding->stmt);
        verdict_violated(verdict, "trace", "the trace assertion is violated%s", finding->at);
        return true;
    case PAN_TOO_MANY:
        place_at(finding, finding->stmt);
        return fault(error, FAULT_LIMIT,
                     "no verdict: too many processes or channels%s after %" G_GINT64_FORMAT
                     " states; SPIN allows 255, so bound how many are started",
                     finding->at, report->states);
    case PAN_CRASHED:
        return fault_in(error, subject->model->has_c ? FAULT_RUNTIME : FAULT_INTERNAL,
                        pml_model_path(subject->model), "pan crashed: %s", report->message);
    default:
        return refuse_mishap(finding, wording_mishap(report->message), error);
    }
}

/* The verdict stands even if its trail cannot be shown within the limits. */
static void add_counterexample(Finding *finding, GBytes *trail)
{
    g_autoptr(GError) error = NULL;
    if (!replay_trail(finding->pan, trail, &finding->replay, &error)) {
        verdict_note(finding->verdict, "the counterexample cannot be shown: %s", error->message);
        replay_clear(&finding->replay);
        finding->replay = (Replay){0};
        return;
    }
    json_set(verdict_evidence(finding->verdict), "counterexample", finding->replay.counterexample);
    if (finding->subject->model->has_c)
        verdict_note(finding->verdict, REPLAY_WITHOUT_C);
}

bool finding_judge(const Pan *pan, GBytes *trail, Verdict *verdict, GError **error)
{
    const Subject *subject = pan->subject;
    PanOutcome outcome = pan->report.outcome;
    Finding finding = {.pan = pan, .subject = subject, .verdict = verdict};
    if (trail) {
        finding.in_claim = subject->goal != GOAL_SAFETY && replay_ends_in_claim(trail);
        finding.stmt = outcome == PAN_DIVISION || outcome == PAN_MODEL_ERROR
                           ? replay_erring_statement(pan, trail)
                           : NULL;
        add_counterexample(&finding, trail);
    }
    finding.stmt = finding.stmt ? finding.stmt : finding.replay.last;
    g_autofree char *place =
        finding.stmt ? pml_where(subject->model->source, finding.stmt->first) : NULL;
    g_autofree char *quoted = finding.stmt ? wording_statement(subject, finding.stmt) : NULL;
    g_autofree char *at = g_strconcat(place ? " at " : "", place, NULL);
    g_autofree char *text = g_strconcat(quoted ? ": " : "", quoted, NULL);
    finding.at = at;
    finding.text = text;
    bool violated = judge_outcome(&finding, error);
    if (violated && finding.replay.counterexample && !replay_confirms(pan, &finding.replay))
        violated = fault(error, FAULT_INTERNAL,
                         "no verdict: the search reports \"%s\", but SPIN's replay of its steps "
                         "does not end in that",
                         verdict->detail);
    bool fails = outcome == PAN_ASSERTION || outcome == PAN_BAD_INDEX || outcome == PAN_DIVISION;
    explain_ending(pan, &finding.replay, fails && !finding.in_claim ? finding.stmt : NULL, verdict);
    violated = violated && explain_cycle(pan, &finding.replay, verdict, error);
    finding.replay.counterexample = NULL; /* the evidence has it */
    replay_clear(&finding.replay);
    return violated;
}
