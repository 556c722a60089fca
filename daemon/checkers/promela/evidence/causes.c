#include "checkers/promela/evidence/causes.h"

#include "promela/analysis/values.h"
#include "promela/text/place.h"

#define MOST_VALUES 12

static void add_guards(const PmlStmt *stmt, GPtrArray *guards)
{
    if (!pml_is_compound(stmt))
        g_ptr_array_add(guards, (void *)stmt);
    pml_each (branch, stmt->branches)
        add_guards(branch->at[0], guards);
}

GPtrArray *causes_guards(const PmlStmt *stmt)
{
    GPtrArray *guards = g_ptr_array_new();
    add_guards(stmt, guards);
    return guards;
}

int causes_can_run(View view, const PmlStmt *guard)
{
    int value;
    if (guard->kind == PML_SEND) {
        Queue queue = view_queue(view, pml_operand(guard, 0));
        return queue.content && queue.capacity > 0 ? queue.length < queue.capacity : -1;
    }
    if (guard->kind == PML_RECEIVE)
        return view_matches(view, guard->op, &guard->operands, &value) ? value : -1;
    if (guard->kind != PML_CONDITION || pml_operand(guard, 0)->kind == PML_RUN)
        return 1; /* an `else` too: it or a sibling can */
    return view_evaluate(view, pml_operand(guard, 0), &value) ? value != 0 : -1;
}

typedef struct {
    View view;
    const Subject *subject;
    GPtrArray *list; /* of text */
} Facts;

static char *quote(const Subject *subject, const PmlExpr *expr)
{
    return pml_quote(subject->model->source, expr->first, expr->last);
}

static void add_fact(Facts *facts, char *fact)
{
    if (facts->list->len < MOST_VALUES &&
        !g_ptr_array_find_with_equal_func(facts->list, fact, g_str_equal, NULL))
        g_ptr_array_add(facts->list, fact);
    else
        g_free(fact);
}

static char *content_fact(View view, const PmlExpr *channel)
{
    Queue queue = view_queue(view, channel);
    g_autofree char *name = queue.content ? view_name(view, channel) : NULL;
    return name ? g_strconcat(name, queue.length ? " holds " : " is empty", queue.content, NULL)
                : NULL;
}

static void gather(Facts *facts, const PmlExpr *expr);

static void gather_indices(Facts *facts, const PmlExpr *reference)
{
    if (reference->kind == PML_FIELD)
        gather_indices(facts, pml_operand(reference, 0));
    if (pml_index(reference))
        gather(facts, pml_index(reference));
}

static void gather(Facts *facts, const PmlExpr *expr)
{
    int value;
    bool is_reference = pml_is_reference(expr);
    if (is_reference && expr->variable->type.base == PML_CHAN) {
        char *fact = content_fact(facts->view, expr);
        if (fact)
            add_fact(facts, fact);
    } else if ((is_reference ? pml_root(expr)->token != NULL : expr->kind == PML_BUILT_IN) &&
               view_evaluate(facts->view, expr, &value)) {
        g_autofree char *name = is_reference ? view_name(facts->view, expr) : g_strdup(expr->op);
        g_autofree char *text = view_text(pml_type(expr), value);
        add_fact(facts, g_strconcat(name, " is ", text, NULL));
    }
    if (is_reference)
        gather_indices(facts, expr);
    for (unsigned i = 0; !is_reference && i < expr->operands.count; i++)
        if (expr->kind != PML_POLL || !i || !pml_is_reference(pml_operand(expr, i)))
            gather(facts, pml_operand(expr, i));
}

/* Of `a && b` that is false, only the parts that are false count. */
static void gather_deciding(Facts *facts, const PmlExpr *expr, bool truth)
{
    int value;
    if (view_evaluate(facts->view, expr, &value) && !!value != truth)
        return;
    bool is_negation = expr->kind == PML_UNARY && *expr->op == '!';
    if (is_negation || (expr->kind == PML_BINARY && pml_among(expr->op, " && || ")))
        pml_each (operand, expr->operands)
            gather_deciding(facts, operand, truth != is_negation);
    else
        gather(facts, expr);
}

/* Frees the list. */
static char *join_facts(Facts *facts)
{
    g_autoptr(GPtrArray) list = facts->list;
    GString *text = list->len ? g_string_new(NULL) : NULL;
    for (guint i = 0; i < list->len; i++)
        g_string_append_printf(text, "%s%s",
                               i == 0              ? ""
                               : i + 1 < list->len ? ", "
                                                   : " and ",
                               (char *)list->pdata[i]);
    return text ? g_string_free(text, false) : NULL;
}

static Facts facts_new(View view, const Subject *subject)
{
    return (Facts){view, subject, g_ptr_array_new_with_free_func(g_free)};
}

char *causes_of_value(View view, const Subject *subject, const PmlExpr *expr)
{
    Facts facts = facts_new(view, subject);
    gather_deciding(&facts, expr, false);
    return join_facts(&facts);
}

static char *because(const char *statement, Facts *facts)
{
    g_autofree char *values = join_facts(facts);
    return g_strconcat(statement, values ? ", as " : "", values, NULL);
}

static char *transfer_waits(View view, const Subject *subject, const PmlStmt *guard)
{
    const PmlExpr *channel = pml_operand(guard, 0);
    Queue queue = view_queue(view, channel);
    g_autofree char *name =
        pml_is_reference(channel) ? view_name(view, channel) : quote(subject, channel);
    bool sends = guard->kind == PML_SEND;
    if (!queue.capacity || !queue.content)
        return g_strdup_printf(sends ? "no process is ready to take this message from %s"
                                     : "no process offers such a message on %s",
                               name);
    if (sends)
        return g_strdup_printf("%s is full, with %s", name, queue.content);
    if (!queue.length)
        return g_strdup_printf("%s is empty", name);
    Facts facts = facts_new(view, subject);
    pml_each (field, guard->operands)
        if (pml_is_op(field, "eval"))
            gather(&facts, field);
    g_autofree char *wanted = join_facts(&facts);
    bool anywhere = g_str_has_prefix(guard->op, "??");
    int shown = (int)(anywhere ? strlen(queue.content) : strcspn(queue.content, "]") + 1);
    return g_strdup_printf(anywhere ? "%s holds only %.*s%s%s"
                                    : "the message at the head of %s is %.*s%s%s",
                           name, shown, queue.content, wanted ? " and " : "", wanted ? wanted : "");
}

char *causes_of_waiting(View view, const Subject *subject, const PmlStmt *guard)
{
    if (guard->kind == PML_SEND || guard->kind == PML_RECEIVE) {
        g_autofree char *cause = transfer_waits(view, subject, guard);
        return g_strconcat("cannot run, as ", cause, NULL);
    }
    if (guard->kind == PML_ELSE)
        return g_strdup("cannot run, as another option can");
    if (guard->kind != PML_CONDITION)
        return g_strdup("cannot run");
    if (pml_is_op(pml_operand(guard, 0), "timeout"))
        return g_strdup("is false, as something else can run");
    Facts facts = facts_new(view, subject);
    gather_deciding(&facts, pml_operand(guard, 0), false);
    return because("is false", &facts);
}

char *causes_of_provided(View view, const Subject *subject, const PmlProcess *process)
{
    int allowed;
    if (!process || !process->provided || !view_evaluate(view, process->provided, &allowed) ||
        allowed)
        return NULL;
    Facts facts = facts_new(view, subject);
    gather_deciding(&facts, process->provided, false);
    return because("its `provided` clause is false", &facts);
}

static char *index_fails(View view, const Subject *subject, const PmlExpr *reference)
{
    g_autofree char *name = view_name(view, reference);
    int stem = (int)(strrchr(name, '[') ? strrchr(name, '[') - name : 0);
    Facts facts = facts_new(view, subject);
    gather(&facts, pml_index(reference));
    g_autofree char *asked = g_strconcat("it asks for ", name, NULL);
    g_autofree char *text = because(asked, &facts);
    return g_strdup_printf("%s; the indices of %.*s are 0..%d", text, stem, name,
                           MAX(reference->variable->length, 1) - 1);
}

static bool divides_by_zero(const PmlExpr *expr, void *view)
{
    int divisor;
    return expr->kind == PML_BINARY && pml_among(expr->op, " / % ") &&
           view_evaluate(*(View *)view, pml_operand(expr, 1), &divisor) && !divisor;
}

char *causes_of_mishap(View view, const Subject *subject, const PmlStmt *stmt)
{
    pml_each (operand, stmt->operands) {
        const PmlExpr *reference = view_bad_index(view, operand);
        if (reference)
            return index_fails(view, subject, reference);
    }
    const PmlExpr *division = pml_find_among(&stmt->operands, divides_by_zero, &view);
    if (!division)
        return NULL;
    Facts facts = facts_new(view, subject);
    gather(&facts, pml_operand(division, 1));
    return because("it divides by 0", &facts);
}
