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
