/* SPIN ties a label to one statement. But a process that is about to take an option, or to enter
 * braces, stands at the `do`, `if` or `{`, and in a later round of a loop at the `do` inside those
 * braces. So each label with a meaning is repeated at every place where its process can stand. */
#include "promela/plain/rewriter.h"

#include "promela/analysis/effects.h"

/* The statements that open with the one at hand, innermost first. */
typedef struct Entry {
    PmlStmt *stmt;
    const struct Entry *outer;
    bool is_option;    /* some of them is an `if` or a `do` */
    bool is_contested; /* and has other options too */
} Entry;

PmlLabel *pml_repeat_label(Rewriter *rewriter, const PmlLabel *label)
{
    return pml_new(rewriter->source, PmlLabel, .name = label->name, .token = label->token,
                   .inert = label->inert);
}

PmlLabel *pml_copy_label(Rewriter *rewriter, const PmlLabel *label)
{
    PmlLabel *copy = g_hash_table_lookup(rewriter->labels, label);
    if (copy)
        return copy;
    const PmlPurpose *purpose = rewriter->purpose;
    copy = pml_repeat_label(rewriter, label);
    copy->jumped_to = label->jumped_to;
    copy->inert = g_str_has_prefix(label->name, "accept") &&
                  !(rewriter->process->kind == PML_NEVER ? purpose->keeps_claim_accept
                                                         : purpose->keeps_accept);
    g_hash_table_insert(rewriter->labels, (void *)label, copy);
    return copy;
}

bool pml_is_watched(const Rewriter *rewriter, const PmlLabel *label)
{
    g_autofree char *reference = g_strjoin("@", rewriter->process->name, label->name, NULL);
    return g_hash_table_contains(rewriter->watched, reference);
}

static bool is_end(const PmlLabel *label)
{
    return g_str_has_prefix(label->name, "end");
}

/* "accept" or "progress" for a label whose passing counts in this search; otherwise NULL. */
static const char *passing_kind(const Rewriter *rewriter, const PmlLabel *label)
{
    if (g_str_has_prefix(label->name, "accept"))
        return label->inert ? NULL : "accept";
    return g_str_has_prefix(label->name, "progress") && rewriter->purpose->keeps_progress
               ? "progress"
               : NULL;
}

bool pml_has_meaning(const Rewriter *rewriter, const PmlLabel *label)
{
    return is_end(label) || passing_kind(rewriter, label) || pml_is_watched(rewriter, label);
}

static void insert(Rewriter *rewriter, PmlSequence *sequence, unsigned position, PmlStmt *stmt)
{
    pml_push(rewriter->source, *sequence, stmt);
    memmove(sequence->at + position + 1, sequence->at + position,
            (sequence->count - 1 - position) * sizeof *sequence->at);
    sequence->at[position] = stmt;
}

static bool is_jump(const PmlStmt *stmt, G_GNUC_UNUSED void *data)
{
    return stmt->kind == PML_GOTO || stmt->kind == PML_BREAK;
}

static bool may_leave(const PmlSequence *sequence, bool in_loop)
{
    pml_each (stmt, *sequence) {
        if (stmt->kind == PML_GOTO || (stmt->kind == PML_BREAK && !in_loop))
            return true;
        pml_each (branch, stmt->branches)
            if (may_leave(branch, in_loop || stmt->kind == PML_DO))
                return true;
    }
    return false;
}

/* An option's label is passed by taking that option, so a mark follows its first step. */
static void mark_passing(Rewriter *rewriter, PmlSequence *sequence, const PmlLabel *label)
{
    PmlStmt *first = sequence->at[0];
    if (pml_is_choice(first) || first->kind == PML_BLOCK || first->kind == PML_UNLESS) {
        for (unsigned i = 0; i < (pml_is_choice(first) ? first->branches.count : 1); i++)
            mark_passing(rewriter, pml_branch(first, i), label);
        return;
    }
    if (first->kind == PML_ATOMIC && may_leave(pml_branch(first, 0), false))
        pml_error(rewriter->source, label->token,
                  "SPIN cannot tell when this label is passed, as it opens an option whose atomic "
                  "sequence jumps; "
                  "put the jump after the `}`, with the label before it");
    if (is_jump(first, NULL))
        insert(rewriter, sequence, 0, pml_made_skip(rewriter, first));
    PmlStmt *mark = pml_made_skip(rewriter, first);
    pml_push(rewriter->source, mark->labels,
             pml_new(rewriter->source, PmlLabel, .name = passing_kind(rewriter, label)));
    insert(rewriter, sequence, 1, mark);
}

static void repeat_outwards(Rewriter *rewriter, const PmlLabel *label, const Entry *entry)
{
    for (; entry; entry = entry->outer)
        if (!entry->outer || entry->stmt->kind == PML_DO)
            pml_push(rewriter->source, entry->stmt->labels, pml_repeat_label(rewriter, label));
}

static void repeat_inwards(Rewriter *rewriter, const PmlLabel *label, PmlStmt *stmt)
{
    PmlStmt *inner = (PmlStmt *)pml_leading(stmt);
    for (const PmlStmt *around = stmt; around != inner; around = pml_branch(around, 0)->at[0])
        if (around->kind == PML_D_STEP)
            return;
    if (inner != stmt && inner->kind == PML_DO)
        pml_push(rewriter->source, inner->labels, pml_repeat_label(rewriter, label));
}

/* A claim takes one step for each of the model's, so it has no room for a mark. pan moves its label
 * to the place after the guard, which is right unless other options lead there too. */
static void check_claim_label(Rewriter *rewriter, const PmlLabel *label,
                              const PmlSequence *sequence, const Entry *entry)
{
    if (entry->is_contested && sequence->count == 1 && passing_kind(rewriter, label) &&
        !pml_is_compound(sequence->at[0]))
        pml_error(rewriter->source, label->token,
                  "SPIN would count this label for the other options too; let the option `goto` a "
                  "labelled statement");
}

/* Returns whether the statement still needs the label itself. */
static bool place_opening_label(Rewriter *rewriter, PmlLabel *label, PmlSequence *sequence,
                                const Entry *entry)
{
    bool watched = pml_is_watched(rewriter, label),
         passing = passing_kind(rewriter, label) && entry->is_option;
    if (rewriter->process->kind >= PML_NEVER && entry->is_option) {
        check_claim_label(rewriter, label, sequence, entry);
        return true;
    }
    bool stays = label->jumped_to || pml_leading(sequence->at[0])->kind == PML_DO;
    if (watched && entry->is_contested)
        pml_error(rewriter->source, label->token,
                  "it is unclear when %s is at `%s`, as the label opens one of several options; "
                  "put it before the "
                  "do or if, or after the option's first statement",
                  rewriter->process->name, label->name);
    if (passing)
        mark_passing(rewriter, sequence, label);
    if (watched || (!passing && pml_has_meaning(rewriter, label)))
        repeat_outwards(rewriter,
                        &(PmlLabel){.name = label->name,
                                    .token = label->token,
                                    .inert = label->inert || passing},
                        entry);
    return stays;
}

/* No process stands at the `if` that opens an escape, and SPIN takes no label there. */
static void clear_escape(const Rewriter *rewriter, PmlStmt *first)
{
    unsigned kept = 0;
    pml_each (label, first->labels)
        if (first->kind != PML_IF || label->jumped_to || pml_is_watched(rewriter, label))
            first->labels.at[kept++] = label;
    first->labels.count = kept;
}

static void place_in(Rewriter *rewriter, PmlSequence *sequence, const Entry *entry);

static void place_on(Rewriter *rewriter, PmlStmt *stmt, PmlSequence *sequence, const Entry *entry)
{
    PmlLabels labels = stmt->labels;
    stmt->labels = (PmlLabels){0};
    Entry inner = {stmt, entry, pml_is_choice(stmt) || (entry && entry->is_option),
                   (pml_is_choice(stmt) && stmt->branches.count > 1) ||
                       (entry && entry->is_contested)};
    for (unsigned i = 0; i < stmt->branches.count; i++)
        place_in(rewriter, pml_branch(stmt, i), stmt->kind == PML_UNLESS && i ? NULL : &inner);
    if (stmt->kind == PML_UNLESS)
        clear_escape(rewriter, pml_branch(stmt, 1)->at[0]);
    pml_each (label, labels) {
        if (pml_has_meaning(rewriter, label))
            repeat_inwards(rewriter, label, stmt);
        if (entry && !place_opening_label(rewriter, label, sequence, entry))
            continue;
        /* Just inside braces SPIN takes a label only before a `do`. */
        bool moves_out = entry && !pml_is_choice(entry->stmt) && stmt->kind != PML_DO;
        pml_push(rewriter->source, (moves_out ? entry->stmt : stmt)->labels, label);
    }
}

/* A jump is no place to stand at. SPIN puts a skip before it, but moves only one label there. */
static void part_from_jumps(Rewriter *rewriter, PmlSequence *sequence)
{
    PmlSequence parted = {0};
    pml_each (stmt, *sequence) {
        bool matters = false;
        pml_each (label, stmt->labels)
            matters |=
                is_jump(stmt, NULL) && stmt->labels.count > 1 && pml_has_meaning(rewriter, label);
        if (matters) {
            pml_push(rewriter->source, parted, pml_made_skip(rewriter, stmt));
            parted.at[parted.count - 1]->labels = stmt->labels;
            stmt->labels = (PmlLabels){0};
        }
        pml_push(rewriter->source, parted, stmt);
    }
    *sequence = parted;
}

static void place_in(Rewriter *rewriter, PmlSequence *sequence, const Entry *entry)
{
    /* From the end, since only the first statement can have others put beside it. */
    for (unsigned i = sequence->count; i-- > 0 && pml_charge(rewriter->source, 0);)
        place_on(rewriter, sequence->at[i], sequence, i ? NULL : entry);
    part_from_jumps(rewriter, sequence);
}

static bool list_labels(const PmlStmt *stmt, void *data)
{
    Rewriter *rewriter = data;
    pml_each (label, stmt->labels)
        pml_push(rewriter->source, rewriter->process->labels, label);
    return false;
}

void pml_place_labels(Rewriter *rewriter)
{
    place_in(rewriter, &rewriter->process->body, NULL);
    pml_find_stmt(&rewriter->process->body, list_labels, rewriter);
}
