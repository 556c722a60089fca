#include "checkers/promela/simulation/simulation.h"

#include "checkers/promela/evidence/replay.h"
#include "checkers/promela/finding.h"
#include "checkers/promela/simulation/choices.h"
#include "checkers/promela/wording.h"

static bool show_run(const Pan *pan, const Numbering *numbering, const Walk *walk, Verdict *verdict,
                     cJSON *reply, GError **error)
{
    g_auto(Replay) replay = {0};
    if (!replay_trail(pan, walk->trail, &replay, error))
        return false;
    if (replay.derailed && !pan->subject->model->has_c)
        return fault(error, FAULT_INTERNAL, "SPIN's replay cannot follow the simulation");
    choices_write(numbering, walk, &replay, reply);
    json_set(verdict_evidence(verdict), "counterexample", g_steal_pointer(&replay.counterexample));
    if (pan->subject->model->has_c)
        verdict_note(verdict, REPLAY_WITHOUT_C);
    verdict_holds(verdict, walk->offers->len ? "the model can go on"
                           : replay.stands->len
                               ? "every process has ended, or waits where it may end"
                               : "every process has ended");
    return true;
}

bool simulate(Job *job, PmlModel *model, const cJSON *asked, Verdict *verdict, cJSON *reply,
              GError **error)
{
    gint64 steps = json_int(asked, "steps", 0);
    if (steps < 0 || steps > TRANSCRIPT_MAX_STEPS)
        return fault(error, FAULT_INPUT, "a simulation takes from 0 to %d steps",
                     TRANSCRIPT_MAX_STEPS);
    g_autoptr(GArray) route =
        route_read(json_text_or_empty(asked, "route"), json_int(asked, "at", -1), error);
    Property property = {.goal = GOAL_SAFETY, .simulated = true};
    verdict_diagnose(verdict, model->warnings);
    g_autoptr(Subject) subject = route ? subject_new(job, model, &property, verdict, error) : NULL;
    if (!subject)
        return false;
    g_auto(Numbering) numbering = numbering_new(subject);
    g_auto(Pan) pan = {0};
    g_auto(Walk) walk = {0};
    Wish wish = {route, steps, (guint64)json_int(asked, "seed", 0)};
    if (!pan_generate(&pan, job, subject, error) ||
        !stepping_walk(&pan, &numbering, &wish, &walk, error)) {
        wording_explain_refusal(subject, *error, verdict);
        return false;
    }
    return pan.report.outcome == PAN_HOLDS
               ? show_run(&pan, &numbering, &walk, verdict, reply, error)
               : finding_judge(&pan, walk.trail, verdict, error);
}
