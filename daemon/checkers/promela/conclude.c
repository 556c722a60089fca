#include "checkers/promela/conclude.h"

#include "checkers/promela/evidence/gaps.h"
#include "checkers/promela/evidence/instances.h"
#include "checkers/promela/finding.h"
#include "checkers/promela/search/search.h"
#include "checkers/promela/search/shorten.h"
#include "checkers/promela/together/survey.h"
#include "checkers/promela/wording.h"

#define COMMANDS_FILE "commands.txt"

static void judge_holds(const Pan *pan, Verdict *verdict)
{
    static const char *const WORDS[] = {
        [GOAL_SAFETY] = "no assertion fails and there is no deadlock",
        [GOAL_LTL] = "the formula holds",
        [GOAL_NEVER] = "no run matches the never claim",
        [GOAL_ACCEPTANCE] = "there is no acceptance cycle",
        [GOAL_PROGRESS] = "every cycle makes progress",
    };
    const Subject *subject = pan->subject;
    unsigned unreached = subject->goal == GOAL_SAFETY ? gaps_note(verdict, pan) : 0;
    g_autofree char *gaps =
        g_strdup_printf("; %u statement%s unreached", unreached, unreached == 1 ? "" : "s");
    verdict_holds(verdict, "%s%s (%" G_GINT64_FORMAT " state%s%s)", WORDS[subject->goal],
                  subject->fair ? " under weak fairness" : "", pan->report.states,
                  pan->report.states == 1 ? "" : "s", unreached ? gaps : "");
}

/* `given` is a trail that is short already, or NULL. */
static bool judge(Pan *pan, GBytes *given, Verdict *verdict, GError **error)
{
    if (!instances_judge(pan, verdict, error))
        return false;
    if (pan->report.outcome == PAN_HOLDS) {
        judge_holds(pan, verdict);
        return true;
    }
    g_autoptr(GBytes) trail = given                                  ? g_bytes_ref(given)
                              : strstr(pan->output, "\npan: wrote ") ? shorten_trail(pan)
                                                                     : NULL;
    if (trail)
        files_put(pan->job->artifacts, VERIFIER_TRAIL, trail);
    return finding_judge(pan, trail, verdict, error);
}

/* A run-time error ends pan's search, and which of the two it meets first must not decide between
 * that and a violation. So the error stands only if no run without one is a violation. */
static bool look_past_error(Pan *pan, Verdict *verdict, GError **error)
{
    g_autoptr(GError) failure = NULL;
    bool searched = pan_pass_over_errors(pan, &failure) && search_decide(pan, &failure);
    if (failure && (pan->job->postponed || pan->job->hungry)) {
        g_clear_error(error);
        g_propagate_error(error, g_steal_pointer(&failure));
    }
    PanOutcome outcome = pan->report.outcome;
    if (!searched || !pan_is_violation(outcome) ||
        (outcome == PAN_BAD_INDEX && pan->subject->goal != GOAL_SAFETY))
        return false;
    verdict_note(verdict, "another run ends in an error: %s", (*error)->message);
    cJSON_DeleteItemFromObject(verdict->evidence, "counterexample");
    g_clear_pointer(&verdict->file, g_free);
    g_clear_error(error);
    return judge(pan, NULL, verdict, error);
}

static void note_search(const Pan *pan, Verdict *verdict)
{
    if (pan->output) {
        verdict->search = pan->by_parallel ? "parallel" : "pan";
        verdict->states = pan->report.states;
        verdict->depth = pan->report.depth;
    }
    if (pan->misdeclared)
        verdict_note(verdict, "an xr or xs line is untrue, so the search ran without reduction");
    if (pan->subject->discounts_claim)
        verdict_note(verdict,
                     "_nr_pr counts the model's processes; plain SPIN would add 1 for the claim");
}

static void keep_artifacts(Job *job, const Subject *subject, const Pan *pan)
{
    g_autoptr(PmlListing) listing =
        pml_print(subject->plain, PML_FOR_PEOPLE, subject->discounts_claim);
    g_autofree char *commands = pan_commands(pan, files_get(job->artifacts, VERIFIER_TRAIL));
    files_put_text(job->artifacts, VERIFIER_MODEL, listing->text->str);
    files_put_text(job->artifacts, COMMANDS_FILE, commands);
    GBytes *log = files_get(job->artifacts, VERIFIER_LOG);
    if (log) {
        g_autofree char *raw = g_strndup(g_bytes_get_data(log, NULL), g_bytes_get_size(log));
        g_autofree char *restored = wording_restore(subject, raw);
        files_put_text(job->artifacts, VERIFIER_LOG, restored);
    }
}

bool conclude(Job *job, const Subject *subject, Verdict *verdict, GError **error)
{
    g_auto(Pan) pan = {0};
    bool surveyed = subject->property.company;
    g_autoptr(GBytes) trail = surveyed ? survey_recall(subject, &pan) : NULL;
    bool searched =
        surveyed || (pan_generate(&pan, job, subject, error) && search_decide(&pan, error));
    if (!searched)
        wording_explain_refusal(subject, *error, verdict);
    bool decided = searched && judge(&pan, trail, verdict, error);
    if (searched && g_error_matches(*error, FAULT, FAULT_RUNTIME) &&
        files_get(job->artifacts, VERIFIER_TRAIL) && !subject->model->has_c && !pan.by_parallel)
        decided = look_past_error(&pan, verdict, error);
    note_search(&pan, verdict);
    keep_artifacts(job, subject, &pan);
    /* A verdict whose replay was cut short must not be kept. */
    return decided && (!job_is_cancelled(job) || fault(error, FAULT_CANCELLED, "cancelled"));
}
