#include "checkers/promela/conclude.h"

#include "checkers/promela/evidence/gaps.h"
#include "checkers/promela/evidence/instances.h"
#include "checkers/promela/evidence/replay.h"
#include "checkers/promela/search/search.h"
#include "checkers/promela/search/shorten.h"
#include "checkers/promela/wording.h"

#include <string.h>

#define COMMANDS_FILE "commands.txt"

typedef struct {
    Pan *pan;
    Verdict *verdict;
    GBytes *trail; /* or NULL */
    char *at;      /* " at FILE:LINE" of the last step, or "" */
    char *words;   /* pan's */
} Finding;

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

static void judge_claim(const Finding *finding)
{
    const cJSON *counterexample = json_get(finding->verdict->evidence, "counterexample");
    const char *how = json_flag(counterexample, "stutter") ? " by a run that ends or deadlocks"
                      : json_get(counterexample, "cycle")  ? " by a run that repeats for ever"
                      : *finding->at                       ? " after the step"
                                                           : "";
    const char *at = g_str_has_suffix(how, "step") ? finding->at : "";
    if (finding->pan->subject->goal == GOAL_LTL)
        verdict_violated(finding->verdict, "ltl", "the formula is violated%s%s", how, at);
    else if (finding->pan->subject->goal == GOAL_NEVER)
        verdict_violated(finding->verdict, "never", "the never claim is matched%s%s", how, at);
    else
        verdict_violated(finding->verdict, "acceptance", "an accept label is passed for ever%s",
                         how);
}

static void judge_deadlock(const Finding *finding)
{
    g_autoptr(GString) who = g_string_new(NULL);
    json_each (line, json_get(json_get(finding->verdict->evidence, "counterexample"), "ending"))
        if (strstr(line->valuestring, ") waits at "))
            g_string_append_printf(who, "%s%s", who->len ? ", " : ": ", line->valuestring);
    verdict_violated(finding->verdict, "deadlock", "deadlock%s", who->str);
}

static bool judge_assertion(const Finding *finding, GError **error)
{
    Goal goal = finding->pan->subject->goal;
    const char *condition = finding->words + strlen("assertion violated");
    if (goal == GOAL_SAFETY)
        verdict_violated(finding->verdict, "assertion", "assertion violated%s:%s", finding->at,
                         condition);
    else if (goal == GOAL_LTL || (finding->trail && replay_ends_in_claim(finding->trail)))
        judge_claim(finding);
    else
        return fault(error, FAULT_RUNTIME,
                     "an assertion that the claim shares with the model ended the search%s:%s",
                     finding->at, condition);
    return true;
}

static bool judge_finding(const Finding *finding, GError **error)
{
    const Subject *subject = finding->pan->subject;
    Verdict *verdict = finding->verdict;
    const char *model = subject->model->files->pdata[0];
    bool in_claim =
        finding->trail && subject->goal != GOAL_SAFETY && replay_ends_in_claim(finding->trail);
    const char *at = in_claim ? " in the claim" : finding->at;
    switch (finding->pan->report.outcome) {
    case PAN_ASSERTION:
        return judge_assertion(finding, error);
    case PAN_BAD_INDEX:
        if (subject->goal != GOAL_SAFETY)
            return fault(error, FAULT_RUNTIME, "an array index is out of bounds%s", at);
        verdict_violated(verdict, "index", "an array index is out of bounds%s", at);
        return true;
    case PAN_DEADLOCK:
        judge_deadlock(finding);
        return true;
    case PAN_ACCEPTANCE_CYCLE:
    case PAN_CLAIM_ENDED:
        judge_claim(finding);
        return true;
    case PAN_NON_PROGRESS:
        verdict_violated(verdict, "non-progress", "a cycle passes no progress label");
        return true;
    case PAN_TRACE:
        verdict_violated(verdict, "trace", "the trace assertion is violated%s", at);
        return true;
    case PAN_TOO_MANY:
        return fault(error, FAULT_LIMIT,
                     "no verdict: %s%s after %" G_GINT64_FORMAT
                     " states; SPIN allows 255, so bound how many are started",
                     finding->words, at, finding->pan->report.states);
    case PAN_CRASHED:
        return fault(error, subject->model->has_c ? FAULT_RUNTIME : FAULT_INTERNAL,
                     "%s: pan crashed: %s", model, finding->words);
    case PAN_DIVISION:
        return fault(error, FAULT_RUNTIME, "%s: %s", model, finding->words);
    default:
        return fault(error, FAULT_RUNTIME, "%s: the model cannot run on: %s%s", model,
                     finding->words, at);
    }
}

/* The verdict stands even if its trail cannot be shown. */
static void add_counterexample(Finding *finding)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *place = NULL;
    cJSON *counterexample =
        finding->trail ? replay_trail(finding->pan, finding->trail, &place, &error) : NULL;
    if (counterexample)
        json_set(verdict_evidence(finding->verdict), "counterexample", counterexample);
    else if (error)
        verdict_note(finding->verdict, "the counterexample cannot be shown: %s", error->message);
    if (counterexample && finding->pan->subject->model->has_c)
        verdict_note(finding->verdict,
                     "values are left out: SPIN's replay does not run embedded C");
    finding->at = g_strconcat(place ? " at " : "", place, NULL);
}

static bool judge(Pan *pan, Verdict *verdict, GError **error)
{
    if (pan->misdeclared)
        verdict_note(verdict, "an xr or xs line is untrue, so the search ran without reduction");
    if (pan->subject->discounts_claim)
        verdict_note(verdict,
                     "_nr_pr counts the model's processes; plain SPIN would add 1 for the claim");
    if (!instances_judge(pan, verdict, error))
        return false;
    if (pan->report.outcome == PAN_HOLDS) {
        judge_holds(pan, verdict);
        return true;
    }
    g_autoptr(GBytes) trail = strstr(pan->output, "\npan: wrote ") ? shorten_trail(pan) : NULL;
    if (trail)
        files_put(pan->job->artifacts, VERIFIER_TRAIL, trail);
    g_autofree char *words = wording_restore(pan->subject, pan->report.message);
    Finding finding = {.pan = pan, .verdict = verdict, .trail = trail, .words = words};
    add_counterexample(&finding);
    bool violated = judge_finding(&finding, error);
    g_free(finding.at);
    return violated;
}

static void keep_artifacts(Job *job, const Subject *subject, const Pan *pan)
{
    g_autofree char *text = wording_for_people(subject, pan->header ? pan->header : "");
    g_autofree char *commands = pan_commands(pan, files_get(job->artifacts, VERIFIER_TRAIL));
    files_put_text(job->artifacts, VERIFIER_MODEL, text);
    files_put_text(job->artifacts, COMMANDS_FILE, commands);
    GBytes *log = files_get(job->artifacts, VERIFIER_LOG);
    if (log) {
        g_autofree char *raw = g_strndup(g_bytes_get_data(log, NULL), g_bytes_get_size(log));
        g_autofree char *restored = wording_restore(subject, raw);
        files_put_text(job->artifacts, VERIFIER_LOG, restored);
    }
}

/* Errors of spin and of the compiler speak of the text that they were given. */
static void restore_error(const Subject *subject, const Pan *pan, GError *error)
{
    if (error->domain != FAULT || (error->code != FAULT_SYNTAX && error->code != FAULT_RUNTIME &&
                                   error->code != FAULT_INTERNAL))
        return;
    g_autofree char *raw = error->message, *restored = wording_restore(subject, raw);
    bool placed = error->code == FAULT_INTERNAL || g_str_has_prefix(raw, SOURCE_PREFIX);
    error->message =
        placed ? g_steal_pointer(&restored)
               : g_strdup_printf("%s: %s%s", (char *)subject->model->files->pdata[0],
                                 pan->header ? "SPIN's verifier does not compile: " : "", restored);
}

bool conclude(Job *job, Model *model, const Property *property, Verdict *verdict, GError **error)
{
    g_autoptr(Subject) subject = subject_new(job, model, property, error);
    if (!subject)
        return false;
    g_auto(Pan) pan = {0};
    bool searched = pan_generate(&pan, job, subject, error) && search_decide(&pan, error);
    if (!searched)
        restore_error(subject, &pan, *error);
    bool decided = searched && judge(&pan, verdict, error);
    keep_artifacts(job, subject, &pan);
    /* A verdict whose replay was cut short must not be kept. */
    return decided && (!job_is_cancelled(job) || fault(error, FAULT_CANCELLED, "cancelled"));
}

bool conclude_syntax(Job *job, Model *model, GError **error)
{
    g_autoptr(Subject) subject = subject_new(job, model, &(Property){.goal = GOAL_SAFETY}, error);
    g_auto(Pan) pan = {0};
    if (subject && !pan_generate(&pan, job, subject, error))
        restore_error(subject, &pan, *error);
    return !*error;
}
