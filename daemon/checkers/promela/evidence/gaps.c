#include "checkers/promela/evidence/gaps.h"

#include "checkers/promela/wording.h"
#include "promela/text/place.h"

#define MOST_UNREACHED 200

typedef struct {
    const Subject *subject;
    Verdict *verdict;
    GHashTable *notes;
} Gaps;

static void add_statement(const Gaps *gaps, const PmlProcess *process, const PmlStmt *stmt)
{
    stmt = pml_leading(stmt);
    pml_each (option, stmt->branches)
        add_statement(gaps, process, option->at[0]);
    if (pml_is_compound(stmt) || stmt->aside)
        return;
    g_autofree char *place = pml_where(gaps->subject->model->source, stmt->first);
    g_autofree char *text = wording_statement(gaps->subject, stmt);
    char *note = g_strdup_printf("unreached in %s: %s: %s", process->name, place, text);
    if (g_hash_table_add(gaps->notes, note) && g_hash_table_size(gaps->notes) <= MOST_UNREACHED)
        verdict_note(gaps->verdict, "%s", note);
}

/* pan lists `\tFILE:LINE, state 3, "STATEMENT"`. The end of a process, which has no statement, is
 * no news for one that loops for ever. */
static unsigned add_unreached(Verdict *verdict, const Pan *pan)
{
    g_autoptr(GHashTable) notes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    Gaps gaps = {pan->subject, verdict, notes};
    g_autofree char *output = g_strdup(pan->output);
    for (char *rest = output, *text; (text = strsep(&rest, "\n"));) {
        if (!g_str_has_prefix(text, "\t" VERIFIER_MODEL ":"))
            continue;
        const PmlLine *line =
            pml_line(pan->subject->listing, g_ascii_strtoull(strchr(text, ':') + 1, NULL, 10));
        if (line->stmt && g_hash_table_add(listed, (void *)line->stmt))
            add_statement(&gaps, line->process, line->stmt);
    }
    unsigned count = g_hash_table_size(notes);
    if (count > MOST_UNREACHED)
        verdict_note(verdict, "%u more statements are unreached", count - MOST_UNREACHED);
    return count;
}

unsigned gaps_note(Verdict *verdict, const Pan *pan)
{
    const PmlModel *model = pan->subject->model;
    g_autoptr(GHashTable) noted = g_hash_table_new(NULL, NULL);
    pml_each (process, model->processes)
        pml_each (label, process->labels) {
            if (!g_str_has_prefix(label->name, "end") || !g_ascii_islower(label->name[3]) ||
                !g_hash_table_add(noted, GUINT_TO_POINTER(label->token->site)))
                continue;
            g_autofree char *place = pml_where(model->source, label->token);
            verdict_note(
                verdict,
                "%s: the label %s starts with `end`, so waiting there for ever is no deadlock",
                place, label->name);
        }
    return add_unreached(verdict, pan);
}
