#include "ltl_samples.h"

#include "ltl/evaluate.h"
#include "ltl/parse.h"

#include <string.h>

LtlPool *sample_pool(const char *names)
{
    g_auto(GStrv) list = g_strsplit(names, " ", -1);
    return ltl_pool_new((const char *const *)list, g_strv_length(list));
}

const Ltl *sample_formula(LtlPool *pool, const char *text)
{
    g_autoptr(GError) error = NULL;
    const Ltl *formula = ltl_parse(pool, text, NULL, &error);
    if (!formula)
        g_error("%.200s: %s", text, error->message);
    return formula;
}

LtlLasso *sample_lasso(const char *text)
{
    g_auto(GStrv) moments = g_strsplit_set(text, " |", -1);
    unsigned atoms = strlen(moments[0]);
    size_t prefix = strcspn(text, "|") / (atoms + 1) + 1;
    LtlLasso *lasso = ltl_lasso_new(atoms, prefix, g_strv_length(moments) - prefix);
    for (size_t t = 0; t < lasso->length; t++)
        for (unsigned atom = 0; atom < atoms; atom++)
            ltl_lasso_set(lasso, t, atom, moments[t][atom] == '1');
    return lasso;
}

char *sample_chain(const char *part, const char *separator, unsigned count)
{
    GString *chain = g_string_new(NULL);
    for (unsigned i = 0; i < count; i++) {
        g_string_append(chain, i ? separator : "");
        for (const char *at = part; *at; at++) {
            if (*at == '#')
                g_string_append_printf(chain, "%u", i);
            else
                g_string_append_c(chain, *at);
        }
    }
    return g_string_free(chain, false);
}

bool sample_holds(const Ltl *formula, const LtlLasso *lasso)
{
    bool holds = false;
    g_assert_true(ltl_check(formula, lasso, NULL, &holds, NULL));
    return holds;
}

/* Runs of an automaton on a lasso; a position is moment * state_count + state. */
typedef struct {
    const LtlBuchi *buchi;
    const LtlLasso *lasso;
    const bool *enabled; /* for each moment, for each edge */
} Runs;

static void mark_successors(const Runs *runs, size_t position, bool *reached)
{
    const LtlBuchi *buchi = runs->buchi;
    size_t moment = position / buchi->state_count;
    const LtlState *state = &buchi->states[position % buchi->state_count];
    for (unsigned e = state->first_edge; e < state->first_edge + state->edge_count; e++) {
        size_t next =
            ltl_lasso_next(runs->lasso, moment) * buchi->state_count + buchi->edges[e].target;
        if (runs->enabled[moment * buchi->edge_count + e] && !reached[next]) {
            reached[next] = true;
            mark_successors(runs, next, reached);
        }
    }
}

bool sample_accepts(const LtlBuchi *buchi, const LtlLasso *lasso)
{
    size_t positions = lasso->length * buchi->state_count;
    g_autofree bool *enabled = g_new0(bool, lasso->length * buchi->edge_count + 1);
    for (size_t t = 0; t < lasso->length; t++)
        ltl_buchi_enabled(buchi, ltl_lasso_letter(lasso, t), enabled + t * buchi->edge_count);
    Runs runs = {buchi, lasso, enabled};
    g_autofree bool *reached = g_new0(bool, positions + 1);
    mark_successors(&runs, 0, reached);
    for (size_t position = 0; position < positions; position++) {
        if (!reached[position] || !buchi->states[position % buchi->state_count].accepting)
            continue;
        g_autofree bool *again = g_new0(bool, positions + 1);
        mark_successors(&runs, position, again);
        if (again[position])
            return true;
    }
    return false;
}
