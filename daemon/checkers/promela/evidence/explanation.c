#include "checkers/promela/evidence/explanation.h"

#include "checkers/promela/evidence/causes.h"
#include "checkers/promela/evidence/side_search.h"
#include "checkers/promela/together/survey.h"
#include "checkers/promela/wording.h"
#include "promela/analysis/effects.h"
#include "promela/text/place.h"

#define MOST_PROCESSES 16
#define MOST_OPTIONS 8
#define MOST_OVERFLOWS 3

#define stand_at(replay, index) (&g_array_index((replay)->stands, Stand, index))

static char *place_of(const Subject *subject, const PmlStmt *stmt)
{
    return pml_where(subject->model->source, stmt->first);
}

static void append_guard(GString *text, View view, const Subject *subject, const PmlStmt *guard)
{
    g_autofree char *place = place_of(subject, guard), *quoted = wording_statement(subject, guard);
    g_autofree char *cause = causes_of_waiting(view, subject, guard);
    g_string_append_printf(text, "`%s` (%s) %s", quoted, place, cause);
}

static void explain_stand(const Subject *subject, const Replay *replay, const Stand *stand,
                          Verdict *verdict)
{
    const PmlLine *line = pml_line(subject->listing, stand->line);
    View view = {replay->state, stand->pid};
    g_autofree char *provided = causes_of_provided(view, subject, line->process);
    if (provided)
        verdict_note(verdict, "%s is blocked: %s", stand->process, provided);
    if (provided || !line->stmt)
        return;
    g_autoptr(GPtrArray) guards = causes_guards(line->stmt);
    g_autoptr(GString) text = g_string_new(NULL);
    bool lacks_else = pml_is_choice(pml_leading(line->stmt));
    for (guint i = 0; i < MIN(guards->len, MOST_OPTIONS); i++) {
        append_guard(g_string_append(text, i ? "; " : ""), view, subject, guards->pdata[i]);
        lacks_else &= ((const PmlStmt *)guards->pdata[i])->kind == PML_CONDITION;
    }
    if (guards->len > MOST_OPTIONS)
        g_string_append_printf(text, "; %u more options wait too", guards->len - MOST_OPTIONS);
    verdict_note(verdict, "%s is blocked: %s%s", stand->process, text->str,
                 lacks_else ? "; and there is no `else`" : "");
}

/* A server waits at the head of its loop, for a message or after its clients have ended. */
static bool looks_like_a_server(const Subject *subject, const Replay *replay, const Stand *stand)
{
    const PmlStmt *stmt = subject_statement(subject, stand->line);
    if (!stmt)
        return false;
    bool loops = pml_leading(stmt)->kind == PML_DO, serves = replay->some_ended;
    pml_each (label, stmt->labels)
        loops |= label->jumped_to;
    g_autoptr(GPtrArray) guards = causes_guards(stmt);
    for (guint i = 0; i < guards->len; i++)
        serves |= ((const PmlStmt *)guards->pdata[i])->kind == PML_RECEIVE;
    for (guint i = 0; i < replay->stands->len; i++)
        serves |= stand_at(replay, i)->may_end;
    return loops && serves;
}

static void explain_rest(const Pan *pan, const Replay *replay, Verdict *verdict)
{
    const Subject *subject = pan->subject;
    const Stand *server = NULL;
    unsigned waiting = 0, servers = 0;
    for (guint i = 0; i < replay->stands->len; i++) {
        const Stand *stand = stand_at(replay, i);
        if (stand->may_end)
            continue;
        if (++waiting <= MOST_PROCESSES)
            explain_stand(subject, replay, stand, verdict);
        if (looks_like_a_server(subject, replay, stand) && !servers++)
            server = stand;
    }
    if (waiting > MOST_PROCESSES)
        verdict_note(verdict, "%u more processes wait", waiting - MOST_PROCESSES);
    if (!server || servers < waiting || pan->report.outcome != PAN_DEADLOCK)
        return;
    g_autofree char *place = place_of(subject, stand_statement(subject, server));
    verdict_note(verdict,
                 "if %s may wait there for ever, as a server does, put the label `end:` "
                 "before its loop at %s%s",
                 server->process, place, servers > 1 ? ", and likewise for the others" : "");
}

static void explain_failure(const Pan *pan, const Replay *replay, const PmlStmt *stmt,
                            Verdict *verdict)
{
    View view = {replay->state, replay->last_pid};
    g_autofree char *quoted = wording_statement(pan->subject, stmt);
    g_autofree char *cause = causes_of_mishap(view, pan->subject, stmt);
    if (pan->report.outcome != PAN_ASSERTION) {
        if (cause)
            verdict_note(verdict, "`%s` fails: %s", quoted, cause);
        return;
    }
    g_autofree char *values =
        stmt->kind == PML_ASSERT ? causes_of_value(view, pan->subject, pml_operand(stmt, 0)) : NULL;
    if (values)
        verdict_note(verdict, "`%s` fails, as %s", quoted, values);
}

static void explain_overflows(const Subject *subject, const Replay *replay, Verdict *verdict)
{
    const GArray *overflows = replay->overflows;
    for (guint i = MAX(overflows->len, MOST_OVERFLOWS) - MOST_OVERFLOWS; i < overflows->len; i++) {
        const Overflow *overflow = &g_array_index(overflows, Overflow, i);
        const PmlStmt *stmt = overflow->stmt;
        g_autofree char *place = place_of(subject, stmt);
        g_autofree char *quoted = wording_statement(subject, stmt);
        const PmlExpr *target = stmt->kind == PML_ASSIGN ? pml_operand(stmt, 0) : NULL;
        g_autofree char *room = target && pml_is_reference(target)
                                    ? g_strconcat("the ", target->variable->type.name, " ",
                                                  target->variable->name, NULL)
                                    : g_strdup("its type");
        verdict_note(verdict,
                     "overflow on the way, in `%s` (%s): %" G_GINT64_FORMAT
                     " does not fit %s, and wraps to %d",
                     quoted, place, overflow->wanted, room, overflow->kept);
    }
}

void explain_ending(const Pan *pan, const Replay *replay, const PmlStmt *failing, Verdict *verdict)
{
    if (!replay->counterexample || pan->subject->model->has_c)
        return;
    if (pan->report.outcome == PAN_DEADLOCK || replay->stutters)
        explain_rest(pan, replay, verdict);
    else if (failing)
        explain_failure(pan, replay, failing, verdict);
    explain_overflows(pan->subject, replay, verdict);
}

/* A process that takes no step in the cycle. */
typedef struct {
    const Stand *stand;
    GPtrArray *guards;
    bool can, may, cannot; /* in some state of the cycle */
} Idler;

static void idler_clear(void *idler)
{
    g_ptr_array_unref(((Idler *)idler)->guards);
}

static void observe(Idler *idler, const Subject *subject, const State *state)
{
    View view = {state, idler->stand->pid};
    const PmlExpr *provided = pml_line(subject->listing, idler->stand->line)->process->provided;
    int allowed = true;
    bool can = false, may = provided && !view_evaluate(view, provided, &allowed);
    for (guint i = 0; allowed && !may && !can && i < idler->guards->len; i++) {
        int answer = causes_can_run(view, idler->guards->pdata[i]);
        can |= answer > 0;
        may |= answer < 0;
    }
    idler->can |= can;
    idler->may |= can || may;
    idler->cannot |= !can && !may;
}

static GArray *find_idlers(const Subject *subject, const Replay *replay)
{
    GArray *idlers = g_array_new(false, false, sizeof(Idler));
    g_array_set_clear_func(idlers, idler_clear);
    for (guint i = 0; i < replay->stands->len; i++) {
        const Stand *stand = stand_at(replay, i);
        const PmlStmt *stmt = subject_statement(subject, stand->line);
        if (stmt && !replay->cycles[stand->pid])
            g_array_append_val(idlers, ((Idler){.stand = stand, .guards = causes_guards(stmt)}));
    }
    do
        for (guint i = 0; i < idlers->len; i++)
            observe(&g_array_index(idlers, Idler, i), subject, replay->state);
    while (idlers->len && state_repeat_step(replay->state));
    return idlers;
}

static void name_idlers(const GArray *idlers, bool at_times, Verdict *verdict)
{
    g_autoptr(GString) names = g_string_new(NULL);
    unsigned count = 0;
    for (guint i = 0; i < idlers->len; i++) {
        const Idler *idler = &g_array_index(idlers, Idler, i);
        if (idler->can && idler->cannot == at_times)
            g_string_append_printf(names, "%s%s", count++ ? ", " : "", idler->stand->process);
    }
    if (count)
        verdict_note(verdict, "%s could move %s the cycle, but never %s%s", names->str,
                     at_times ? "at times in" : "all through", count > 1 ? "do" : "does",
                     at_times ? "; weak fairness helps only a process that stays able to" : "");
}

bool explain_cycle(const Pan *pan, const Replay *replay, Verdict *verdict, GError **error)
{
    const Subject *subject = pan->subject;
    if (!replay->shows_cycle || subject->model->has_c)
        return true;
    g_autoptr(GArray) idlers = find_idlers(subject, replay);
    for (int at_times = 0; at_times < 2 && !(subject->features & PML_USES_PRIORITY); at_times++)
        name_idlers(idlers, at_times, verdict);
    if (subject->fair || subject->property.graded)
        return true;
    /* An escape is a move, and so is the removal of the youngest process once it has finished. */
    const GArray *stands = replay->stands;
    bool may_be_unfair =
        (idlers->len && subject->features & PML_USES_UNLESS) ||
        (stands->len && !subject_statement(subject, stand_at(replay, stands->len - 1)->line));
    for (guint i = 0; i < idlers->len; i++)
        may_be_unfair |= g_array_index(idlers, Idler, i).may;
    Property fair = subject->property;
    fair.fair = true;
    SideAnswer answer = SIDE_VIOLATED;
    if (may_be_unfair && !side_search(pan->job, subject->model, &fair, &answer, error))
        return false;
    static const char *const WORDS[] = {
        [SIDE_UNKNOWN] = "a brief search did not tell whether it holds under --fair; try that",
        [SIDE_HOLDS] = "it holds under --fair, where a process that stays able to move gets a turn",
        [SIDE_VIOLATED] = "it fails under --fair too",
    };
    verdict_note(verdict, "%s", WORDS[answer]);
    return true;
}

void explain_ask(const Property *property)
{
    Property fair = *property;
    fair.fair = true;
    if (!property->graded)
        survey_ask(property->survey, &fair, true);
}
