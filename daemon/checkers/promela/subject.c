#include "checkers/promela/subject.h"

#include "promela/text/place.h"

static bool keeps_trace(const PmlModel *model, Goal goal)
{
    pml_each (process, model->processes)
        if (process->kind == PML_TRACE)
            return goal == GOAL_SAFETY ||
                   (goal == GOAL_ACCEPTANCE && pml_find_label(&process->labels, "accept")) ||
                   (goal == GOAL_PROGRESS && pml_find_label(&process->labels, "progress"));
    return false;
}

/* Reduction assumes that a step on local data is invisible, and changes what no other process can
 * do. Each of these features breaks that in some models, so all tests err towards the full search.
 */
static void judge_short_cuts(Subject *subject, const Property *property)
{
    PmlFeatures features = subject->features;
    subject->has_remote = features & (PML_USES_REMOTE_LABEL | PML_USES_REMOTE_VARIABLE);
    subject->sees_steps = features & (PML_USES_MOVES | PML_USES_PRIORITY) ||
                          property->counts_steps || property->simulated ||
                          subject->goal == GOAL_NEVER;
    subject->every_step = subject->sees_steps || features & PML_USES_REMOTE_VARIABLE;
    subject->every_value =
        (subject->every_step && subject->has_remote) || features & PML_USES_PRIORITY;
    bool watches_others =
        features & (PML_USES_PROCESS_COUNT | PML_USES_NON_PROGRESS | PML_USES_PROVIDED |
                    PML_USES_UNLESS | PML_USES_ELSE_BY_CHANNEL);
    subject->reducible = !subject->every_step && !subject->has_remote && !subject->model->has_c &&
                         !watches_others && !(features & PML_USES_RUN && features & PML_USES_PID) &&
                         !(subject->fair && pml_has_rendezvous(subject->model));
}

/* pan checks that an xr or xs line is true, but not that it is enough; and SPIN takes one for an
 * element as one for its whole array, and refuses two for the same variable. */
static bool trusts_exclusive_use(const Subject *subject)
{
    g_autoptr(GHashTable) receivers = g_hash_table_new(NULL, NULL),
                          senders = g_hash_table_new(NULL, NULL);
    bool trusted = subject->reducible && !subject->fair &&
                   !(subject->features & PML_WATCHES_CHANNELS) &&
                   !pml_has_rendezvous(subject->model);
    pml_each (process, subject->model->processes)
        for (int sends = 0; sends < 2; sends++)
            pml_each (channel, *(sends ? &process->sends_alone : &process->receives_alone))
                trusted &= channel->kind == PML_VARIABLE &&
                           channel->variable->type.base == PML_CHAN && !channel->variable->length &&
                           !channel->variable->written &&
                           g_hash_table_add(sends ? senders : receivers, channel->variable);
    return trusted;
}

Subject *subject_new(Job *job, PmlModel *model, const Property *property, Verdict *verdict,
                     GError **error)
{
    Pass pass;
    pass_start(&pass, job);
    Goal goal = property->goal;
    const PmlProcess *claim = property->claim;
    PmlFeatures of_claim = claim ? pml_features(claim) : 0;
    g_autoptr(Subject) subject = g_new(Subject, 1);
    *subject = (Subject){.model = model,
                         .property = *property,
                         .goal = goal,
                         .features = of_claim,
                         .claim_times_out = of_claim & PML_USES_TIMEOUT};
    PmlPurpose purpose = {
        .claim = claim, .company = property->company, .keeps_trace = keeps_trace(model, goal)};
    pml_each (process, model->processes)
        if (process->kind != PML_TRACE || purpose.keeps_trace)
            subject->features |= pml_features(process);
    /* pan keeps np_ up to date only while it looks for cycles. */
    subject->cycles = property->claim_cycles || goal == GOAL_ACCEPTANCE || goal == GOAL_PROGRESS ||
                      of_claim & PML_USES_NON_PROGRESS ||
                      (goal == GOAL_NEVER && claim && pml_find_label(&claim->labels, "accept"));
    /* Any finite run starts a fair one, so fairness matters to cycles alone. */
    subject->fair = property->fair && subject->cycles;
    /* pan counts a claim as a process, so `_nr_pr == 1` would wait for ever. */
    subject->discounts_claim =
        (claim || goal == GOAL_PROGRESS) && subject->features & PML_USES_PROCESS_COUNT;
    judge_short_cuts(subject, property);

    purpose.keeps_assertions = goal == GOAL_SAFETY || (claim && claim == property->company);
    purpose.keeps_accept = goal == GOAL_ACCEPTANCE;
    purpose.keeps_claim_accept = subject->cycles;
    purpose.keeps_progress = goal == GOAL_PROGRESS || of_claim & PML_USES_NON_PROGRESS;
    purpose.keeps_exclusive = !property->company && trusts_exclusive_use(subject);
    purpose.every_step = subject->every_step;
    subject->plain = pml_make_plain(model, &purpose, &pass.budget, pass.report, error);
    if (subject->plain) {
        subject->listing = pml_print(subject->plain, PML_FOR_TOOLS, subject->discounts_claim);
        subject->sharing =
            pml_sharing_new(subject->plain->processes.at, subject->plain->processes.count);
    }
    return pass_end(&pass, verdict, error) ? g_steal_pointer(&subject) : NULL;
}

void subject_free(Subject *subject)
{
    g_clear_pointer(&subject->listing, pml_listing_free);
    g_clear_pointer(&subject->sharing, pml_sharing_free);
    g_free(subject);
}

const PmlStmt *subject_statement(const Subject *subject, guint64 line)
{
    return pml_line(subject->listing, line)->stmt;
}

bool subject_is_private(const Subject *subject, guint64 line)
{
    const PmlLine *entry = pml_line(subject->listing, line);
    if (!entry->stmt || subject->model->has_c)
        return false;
    return entry->d_step
               ? pml_is_private(subject->sharing, entry->d_step)
               : pml_is_compound(entry->stmt) || pml_is_private(subject->sharing, entry->stmt);
}

char *subject_place(const Subject *subject, guint64 line)
{
    const PmlToken *token = pml_line(subject->listing, line)->token;
    const PmlSource *source = subject->model->source;
    return token ? pml_where(source, token) : g_strdup(pml_model_path(subject->model));
}
