#include "checkers/promela/evidence/instances.h"

#include "checkers/promela/search/pan_patch.h"
#include "checkers/promela/wording.h"

#include <string.h>

/* A violation is a fact. That the process meant was never looked at is not what anyone means by
 * "holds". */
static bool object(const Pan *pan, const char *text, Verdict *verdict, GError **error)
{
    if (pan->report.outcome == PAN_HOLDS)
        return fault(error, FAULT_INPUT, "%s", text);
    verdict_note(verdict, "%s", text);
    return true;
}

static char *first_remote_place(const Subject *subject, const char *proctype)
{
    const Token *token = subject_tokens(subject);
    while (token->kind != TOKEN_END &&
           !(token_is(token, proctype) && token_among(token + 1, " @ : ")))
        token++;
    return subject_place(subject, token->file, token->line);
}

static bool judge_crowd(const Pan *pan, Verdict *verdict, GError **error)
{
    if (!pan->crowded)
        return true;
    g_autofree char *name = wording_restore(pan->subject, pan->crowded);
    g_autofree char *place = first_remote_place(pan->subject, name);
    g_autofree char *text =
        g_strdup_printf("%s: several instances of %s run, and SPIN looks at the first alone; "
                        "name each by its pid, as in %s[1]@label or %s[1]:variable",
                        place, name, name, name);
    return object(pan, text, verdict, error);
}

static bool names_pid(const Subject *subject, const Token *token)
{
    if (token->kind != TOKEN_NAME || !token_is(token + 1, "[") || token[2].kind != TOKEN_NUMBER ||
        !token_is(token + 3, "]") || !token_among(token + 4, " @ : "))
        return false;
    g_autofree char *name = wording_restore(subject, token->text);
    return g_hash_table_contains(subject->model->proctypes, name);
}

/* `starts` is pan's output in the user's words, and `token` the p of `p[1]@label`. */
static bool judge_pid(const Pan *pan, const char *starts, const Token *token, Verdict *verdict,
                      GError **error)
{
    g_autofree char *name = wording_restore(pan->subject, token->text);
    guint64 pid = g_ascii_strtoull(token[2].text, NULL, 10);
    g_autofree char *any = g_strdup_printf("\n" PAN_PATCH_STARTED "%" G_GUINT64_FORMAT " ", pid);
    g_autofree char *meant = g_strconcat(any, name, "\n", NULL);
    if (strstr(starts, meant))
        return true;
    g_autofree char *place = subject_place(pan->subject, token->file, token->line);
    const char *other = strstr(starts, any);
    if (!other) {
        if (pan->report.outcome == PAN_HOLDS)
            verdict_note(verdict, "%s: %s[%s] never ran: no process had that pid", place, name,
                         token[2].text);
        return true;
    }
    other += strlen(any);
    g_autofree char *owner = g_strndup(other, strcspn(other, "\n"));
    g_autofree char *text = g_strdup_printf(
        "%s: the number in %s[%s] is a pid, and belongs to %s; pids count all processes from 0, "
        "in the order in which they start",
        place, name, token[2].text, owner);
    return object(pan, text, verdict, error);
}

bool instances_judge(const Pan *pan, Verdict *verdict, GError **error)
{
    const Subject *subject = pan->subject;
    if (!subject->has_remote)
        return true;
    g_autofree char *starts = wording_restore(subject, pan->output);
    g_autoptr(GHashTable) judged = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const Token *token = subject_tokens(subject); token->kind != TOKEN_END; token++)
        if (names_pid(subject, token) &&
            g_hash_table_add(judged, g_strjoin(" ", token->text, token[2].text, NULL)) &&
            !judge_pid(pan, starts, token, verdict, error))
            return false;
    return judge_crowd(pan, verdict, error);
}
