#include "checkers/promela/simulation/choices.h"

#include "checkers/promela/evidence/causes.h"
#include "checkers/promela/wording.h"
#include "promela/analysis/effects.h"
#include "promela/text/place.h"

static const Stand *stand_of(const Replay *replay, int pid)
{
    for (guint i = 0; i < replay->stands->len; i++)
        if (g_array_index(replay->stands, Stand, i).pid == pid)
            return &g_array_index(replay->stands, Stand, i);
    return NULL;
}

static const PmlStmt *statement_of(const Subject *subject, Part part)
{
    const PmlLine *line = pml_line(subject->listing, part.line);
    return part.ends ? NULL : line->d_step ? line->d_step : line->stmt;
}

static void write_place(const Subject *subject, const Replay *replay, int pid,
                        const PmlToken *token, cJSON *into)
{
    const Stand *stand = stand_of(replay, pid);
    json_set_text(into, "process", stand ? stand->process : "");
    if (!token)
        return;
    PmlPlace place = pml_place(subject->model->source, token->site);
    json_set_text(into, "file", place.file->path);
    json_set_number(into, "line", place.line);
}

/* The options of one `select` read alike, and so do guards such as `true`. */
static char *choice_text(const Subject *subject, const PmlStmt *stmt, guint64 line)
{
    const PmlStmt *leading = pml_leading(stmt), *next = subject_statement(subject, line + 1);
    g_autofree char *text = wording_statement(subject, leading);
    if (stmt->kind == PML_D_STEP && leading->first != stmt->first)
        return g_strdup_printf("d_step { %s ... }", text);
    g_autofree char *plain =
        pml_among(stmt->first->text, " select for ") ? wording_line(subject, line) : NULL;
    if (plain)
        return g_strdup_printf("%s: %s", text, plain);
    bool leads_on = stmt->kind == PML_CONDITION || stmt->kind == PML_ELSE;
    g_autofree char *then = leads_on && next && next->first > stmt->last &&
                                    stmt->last[1].text == next->first[-1].text &&
                                    strcmp(stmt->last[1].text, "->") == 0
                                ? wording_statement(subject, next)
                                : NULL;
    return then ? g_strdup_printf("%s -> %s ...", text, then) : g_steal_pointer(&text);
}

static void write_part(const Subject *subject, const Replay *replay, Part part, cJSON *into)
{
    const PmlStmt *stmt = statement_of(subject, part);
    const PmlProcess *process = pml_line(subject->listing, part.line)->process;
    write_place(subject, replay, part.pid,
                stmt      ? pml_leading(stmt)->first
                : process ? process->close
                          : NULL,
                into);
    g_autofree char *text = stmt ? choice_text(subject, stmt, part.line) : NULL;
    json_set_text(into, "text", text ? text : part.ends ? "(ends)" : "(goes on)");
}

static gint compare_offers(gconstpointer left, gconstpointer right)
{
    return ((const Offer *)left)->part[0].pid - ((const Offer *)right)->part[0].pid;
}

static void write_choice(const Numbering *numbering, const Replay *replay, const Offer *offer,
                         cJSON *choice)
{
    g_autoptr(GString) route = g_string_new(NULL);
    for (int i = 0; i < offer->parts; i++) {
        Part part = offer->part[i];
        g_string_append_printf(route, "%s%d.%u", i ? " " : "", part.pid,
                               part.ends ? 0 : numbering_of_line(numbering, part.line));
        write_part(numbering->subject, replay, part, i ? json_set_object(choice, "with") : choice);
    }
    json_set_text(choice, "route", route->str);
}

static bool is_offered(const Subject *subject, const Walk *walk, int pid, const PmlStmt *guard)
{
    bool found = false;
    for (guint i = 0; i < walk->offers->len; i++) {
        const Offer *offer = &g_array_index(walk->offers, Offer, i);
        for (int k = 0; k < offer->parts && !found; k++) {
            const PmlStmt *stmt =
                offer->part[k].pid == pid ? statement_of(subject, offer->part[k]) : NULL;
            g_autoptr(GPtrArray) guards = stmt ? causes_guards(stmt) : NULL;
            found = guards && g_ptr_array_find(guards, guard, NULL);
        }
    }
    return found;
}

static char *why_blocked(const Subject *subject, const Walk *walk, const Replay *replay,
                         const Stand *stand, const PmlStmt *guard)
{
    View view = {replay->state, stand->pid};
    int runs = causes_can_run(view, guard);
    const Stand *holder = walk->holder != stand->pid ? stand_of(replay, walk->holder) : NULL;
    if (holder && runs)
        return g_strdup_printf("waits, as %s is inside an atomic sequence", holder->process);
    g_autofree char *provided =
        causes_of_provided(view, subject, pml_line(subject->listing, stand->line)->process);
    if (provided)
        return g_strconcat("cannot run: ", provided, NULL);
    if (runs > 0 && guard->kind != PML_ELSE)
        return g_strdup(subject->features & PML_USES_PRIORITY
                            ? "waits, as a process of a higher priority or an escape can run"
                            : "waits, as the escape of an `unless` can run");
    return causes_of_waiting(view, subject, guard);
}

static void write_blocked(const Subject *subject, const Walk *walk, const Replay *replay,
                          const Stand *stand, cJSON *blocked)
{
    const PmlStmt *stmt = subject_statement(subject, stand->line);
    g_autoptr(GPtrArray) guards = stmt ? causes_guards(stmt) : g_ptr_array_new();
    for (guint i = 0; i < guards->len; i++) {
        const PmlStmt *guard = guards->pdata[i];
        if (guard->aside || is_offered(subject, walk, stand->pid, guard))
            continue;
        cJSON *entry = json_append_object(blocked);
        g_autofree char *text = wording_statement(subject, guard);
        g_autofree char *why = subject->model->has_c
                                   ? g_strdup("cannot run")
                                   : why_blocked(subject, walk, replay, stand, guard);
        write_place(subject, replay, stand->pid, guard->first, entry);
        json_set_text(entry, "text", text);
        json_set_text(entry, "why", why);
    }
}

void choices_write(const Numbering *numbering, const Walk *walk, const Replay *replay, cJSON *into)
{
    cJSON *choices = json_set_array(into, "choices"), *blocked = json_set_array(into, "blocked");
    g_array_sort(walk->offers, compare_offers);
    for (guint i = 0; i < walk->offers->len; i++)
        write_choice(numbering, replay, &g_array_index(walk->offers, Offer, i),
                     json_append_object(choices));
    for (guint i = 0; i < replay->stands->len; i++)
        write_blocked(numbering->subject, walk, replay, &g_array_index(replay->stands, Stand, i),
                      blocked);
}
