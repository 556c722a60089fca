#include "checkers/promela/together/claims.h"

#include "checkers/promela/formula.h"

/* A model that asserts the same is only searched more often. */
#define BROKEN_INVARIANT "0==1000"
#define BROKEN_MESSAGE "assertion violated (" BROKEN_INVARIANT

char *claims_side_by_side(const GPtrArray *claims)
{
    GString *text = g_string_new("never {\nif\n");
    for (guint i = 0; i < claims->len; i++)
        g_string_append_printf(text, ":: goto " FORMULA_LABEL "part%u\n", i);
    g_string_append(text, "fi;\n");
    for (guint i = 0; i < claims->len; i++) {
        const char *start = strchr(claims->pdata[i], '{') + 1;
        g_autoptr(GString) body = g_string_new_len(start, strrchr(start, '}') - start);
        g_autofree char *label = g_strdup_printf(FORMULA_LABEL "%u_", i);
        g_string_replace(body, FORMULA_LABEL, label, 0);
        /* A claim that comes to its end has failed, and so has one that runs into the next. */
        g_string_append_printf(text, FORMULA_LABEL "part%u: " FORMULA_FAILURE ";%s;\n", i,
                               body->str);
    }
    return g_string_free(g_string_append(text, "}\n"), false);
}

char *claims_of_invariants(const GPtrArray *claims)
{
    GString *text = g_string_new("never {\ndo\n");
    for (guint i = 0; i < claims->len; i++) {
        g_auto(GStrv) lines = g_strsplit(claims->pdata[i], "\n", -1);
        for (char **line = lines; *line; line++) {
            const char *failure = g_strrstr(*line, FORMULA_FAILURE);
            if (failure)
                g_string_append_printf(text, "%.*sassert(" BROKEN_INVARIANT "%03u) }\n",
                                       (int)(failure - *line), *line, i);
        }
    }
    return g_string_free(g_string_append(text, ":: true\nod\n}\n"), false);
}

int claims_broken_invariant(const char *message)
{
    return g_str_has_prefix(message, BROKEN_MESSAGE)
               ? (int)g_ascii_strtoull(message + strlen(BROKEN_MESSAGE), NULL, 10)
               : -1;
}
