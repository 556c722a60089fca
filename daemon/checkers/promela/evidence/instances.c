#include "checkers/promela/evidence/instances.h"

#include "checkers/promela/search/pan_patch.h"
#include "checkers/promela/wording.h"
#include "promela/analysis/values.h"
#include "promela/text/place.h"

typedef struct {
    const Pan *pan;
    const char *starts;  /* pan's output, in the user's words */
    const char *crowded; /* likewise; or NULL */
    GHashTable *judged;
    Verdict *verdict;
    GError **error;
} Review;

/* A violation is a fact. That the process meant was never looked at is not what anyone means by
 * "holds". */
static bool object(const Review *review, const PmlExpr *remote, const char *text)
{
    const PmlModel *model = review->pan->subject->model;
    g_autofree char *place = pml_where(model->source, remote->first);
    if (review->pan->report.outcome != PAN_HOLDS) {
        verdict_note(review->verdict, "%s: %s", place, text);
        return true;
    }
    verdict_place_at(review->verdict, model, remote->first);
    return fault(review->error, FAULT_INPUT, "%s: %s", place, text);
}

static bool judge_crowd(const Review *review, const PmlExpr *remote)
{
    const char *name = remote->process->name;
    g_autofree char *text =
        g_strdup_printf("several instances of %s run, and SPIN looks at the first alone; "
                        "name each by its pid, as in %s[1]@label or %s[1]:variable",
                        name, name, name);
    return g_strcmp0(name, review->crowded) != 0 || object(review, remote, text);
}

static bool judge_pid(const Review *review, const PmlExpr *remote, int pid)
{
    const char *name = remote->process->name;
    g_autofree char *any = g_strdup_printf("\n" PAN_PATCH_STARTED "%d ", pid);
    g_autofree char *meant = g_strconcat(any, name, "\n", NULL);
    if (strstr(review->starts, meant))
        return true;
    const char *other = strstr(review->starts, any);
    if (!other) {
        g_autofree char *place = pml_where(review->pan->subject->model->source, remote->first);
        if (review->pan->report.outcome == PAN_HOLDS)
            verdict_note(review->verdict, "%s: %s[%d] never ran: no process had that pid", place,
                         name, pid);
        return true;
    }
    other += strlen(any);
    g_autofree char *text =
        g_strdup_printf("the number in %s[%d] is a pid, and belongs to %.*s; pids count all "
                        "processes from 0, in the order in which they start",
                        name, pid, (int)strcspn(other, "\n"), other);
    return object(review, remote, text);
}

static bool is_objectionable(const PmlExpr *expr, void *data)
{
    const Review *review = data;
    int pid = -1;
    if ((expr->kind != PML_AT && expr->kind != PML_REMOTE) ||
        (pml_pid(expr) && !pml_constant(pml_pid(expr), &pid)) ||
        !g_hash_table_add(review->judged, g_strdup_printf("%s %d", expr->process->name, pid)))
        return false;
    return !(pml_pid(expr) ? judge_pid(review, expr, pid) : judge_crowd(review, expr));
}

bool instances_judge(const Pan *pan, Verdict *verdict, GError **error)
{
    const Subject *subject = pan->subject;
    if (!subject->has_remote)
        return true;
    g_autofree char *starts = wording_restore(subject, pan->output);
    g_autofree char *crowded = pan->crowded ? wording_restore(subject, pan->crowded) : NULL;
    g_autoptr(GHashTable) judged = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Review review = {pan, starts, crowded, judged, verdict, error};
    pml_each (process, subject->plain->processes)
        if (pml_process_has(process, is_objectionable, &review))
            return false;
    return true;
}
