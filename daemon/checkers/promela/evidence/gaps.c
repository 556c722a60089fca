#include "checkers/promela/evidence/gaps.h"

#include "checkers/promela/wording.h"

#include <string.h>

#define MOST_UNREACHED 200

/* After a line `unreached in proctype p`, pan lists `\tFILE:LINE, state 3, "STATEMENT"`. The end of
 * a process that loops for ever is no news. */
static unsigned add_unreached(Verdict *verdict, const Pan *pan)
{
    const char *list = strstr(pan->output, "\nunreached in ");
    g_autofree char *restored = wording_restore(pan->subject, list ? list : "");
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const char *owner = "";
    for (char *rest = restored, *line; (line = strsep(&rest, "\n"));) {
        if (g_str_has_prefix(line, "unreached in "))
            owner = strrchr(line, ' ') + 1;
        char *state = strstr(line, ", state "), *quote = state ? strchr(state, '"') : NULL;
        if (*line != '\t' || !quote || !quote[1] || g_str_has_prefix(quote, "\"-end-"))
            continue;
        char *note = g_strdup_printf("unreached in %s: %.*s: %.*s", owner, (int)(state - line - 1),
                                     line + 1, (int)strlen(quote) - 2, quote + 1);
        if (g_hash_table_add(seen, note) && g_hash_table_size(seen) <= MOST_UNREACHED)
            verdict_note(verdict, "%s", note);
    }
    unsigned count = g_hash_table_size(seen);
    if (count > MOST_UNREACHED)
        verdict_note(verdict, "%u more statements are unreached", count - MOST_UNREACHED);
    return count;
}

unsigned gaps_note(Verdict *verdict, const Pan *pan)
{
    const Model *model = pan->subject->model;
    for (guint i = 0; i < model->labels->len; i++) {
        const Token *label = model->labels->pdata[i];
        if (!g_str_has_prefix(label->text, "end") || !g_ascii_islower(label->text[3]))
            continue;
        g_autofree char *place = model_place(model, label);
        verdict_note(verdict,
                     "%s: the label %s starts with `end`, so waiting there for ever is no deadlock",
                     place, label->text);
    }
    return add_unreached(verdict, pan);
}
