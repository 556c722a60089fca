/* The order of options, and the guards that SPIN needs to see in a d_step. */
#include "promela/plain/rewriter.h"

#include "promela/analysis/effects.h"

static void move_option(PmlStmt *choice, unsigned from, unsigned to)
{
    PmlSequence **options = choice->branches.at, *moved = options[from];
    for (; from < to; from++)
        options[from] = options[from + 1];
    for (; from > to; from--)
        options[from] = options[from - 1];
    options[to] = moved;
}

/* To pan, `else` means that no earlier option ran, also of an `if` or `do` around its own. So it
 * comes last among its own options, and those come first among the outer ones. */
static void order_for_else(PmlStmt *choice)
{
    for (unsigned i = 0; i < choice->branches.count; i++)
        if (pml_opening_else(pml_branch(choice, i), true)) {
            bool is_own = pml_opening_else(pml_branch(choice, i), false);
            move_option(choice, i, is_own ? choice->branches.count - 1 : 0);
            return;
        }
}

static void prepend(Rewriter *rewriter, PmlSequence *sequence, PmlExpr *guard)
{
    PmlSequence longer = {0};
    PmlStmt *first = pml_made_skip(rewriter, sequence->at[0]);
    if (guard)
        pml_operand(first, 0) = guard;
    pml_push(rewriter->source, longer, first);
    pml_each (stmt, *sequence)
        pml_push(rewriter->source, longer, stmt);
    *sequence = longer;
}

static void append_without_braces(Rewriter *rewriter, const PmlSequence *sequence,
                                  PmlSequence *into)
{
    pml_each (stmt, *sequence) {
        if (stmt->kind < PML_BLOCK || stmt->kind > PML_D_STEP) {
            pml_push(rewriter->source, *into, stmt);
            continue;
        }
        unsigned start = into->count;
        append_without_braces(rewriter, pml_branch(stmt, 0), into);
        g_assert(into->at); /* no branch is empty */
        pml_each (label, stmt->labels)
            pml_push(rewriter->source, into->at[start]->labels, label);
    }
}

static bool shows_guard(const PmlStmt *stmt)
{
    return stmt->kind == PML_CONDITION || stmt->kind == PML_SEND || stmt->kind == PML_RECEIVE ||
           stmt->kind == PML_ELSE;
}

/* In a d_step, SPIN tries the next option only where an option's own first statement blocks. To
 * tell whether the d_step can start, it counts only options that open with a guard. */
static void show_guards(Rewriter *rewriter, PmlSequence *sequence, bool opens_d_step)
{
    PmlSequence flat = {0};
    append_without_braces(rewriter, sequence, &flat);
    *sequence = flat;
    pml_each (stmt, flat)
        pml_each (option, stmt->branches) {
            show_guards(rewriter, option, false);
            const PmlStmt *first = option->at[0];
            if (pml_is_choice(first) || (opens_d_step && stmt == flat.at[0] && !shows_guard(first)))
                prepend(rewriter, option, pml_guard_of(rewriter->source, first));
        }
}

static void mend_d_step(Rewriter *rewriter, PmlSequence *body)
{
    show_guards(rewriter, body, true);
    const PmlStmt *first = body->at[0];
    /* Otherwise it could start in the middle of a rendezvous, or SPIN would refuse the label. */
    bool unguarded =
        first->kind == PML_ASSERT || first->kind == PML_PRINT || first->kind == PML_SET_PRIORITY;
    if ((rewriter->rendezvous && unguarded) || (first->labels.count && first->kind != PML_DO))
        prepend(rewriter, body, pml_guard_of(rewriter->source, first));
}

/* SPIN takes a jump to a d_step for one into it. */
static PmlStmt *in_braces(Rewriter *rewriter, PmlStmt *stmt)
{
    PmlStmt *block = pml_made(rewriter, stmt, PML_BLOCK, NULL, NULL);
    PmlSequence *body = pml_made_branch(rewriter, block);
    block->labels = stmt->labels;
    stmt->labels = (PmlLabels){0};
    pml_push(rewriter->source, *body, stmt);
    return block;
}

void pml_order_options(Rewriter *rewriter, PmlSequence *sequence)
{
    for (unsigned i = 0; i < sequence->count; i++) {
        PmlStmt *stmt = sequence->at[i];
        if (stmt->kind == PML_D_STEP)
            mend_d_step(rewriter, pml_branch(stmt, 0));
        else
            pml_each (branch, stmt->branches)
                pml_order_options(rewriter, branch);
        if (pml_is_choice(stmt))
            order_for_else(stmt);
        bool follows_compound = i && pml_is_compound(sequence->at[i - 1]);
        bool holds_d_step =
            stmt->kind == PML_D_STEP ||
            (stmt->kind == PML_UNLESS && pml_branch(stmt, 0)->at[0]->kind == PML_D_STEP);
        if ((holds_d_step && follows_compound) ||
            (stmt->labels.count && (stmt->kind == PML_D_STEP || stmt->kind == PML_UNLESS)))
            sequence->at[i] = in_braces(rewriter, stmt);
    }
}
