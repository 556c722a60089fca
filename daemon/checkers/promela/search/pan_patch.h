/* Small changes to the pan.c in the job's folder, for what no flag of pan's does. */
#pragma once

#include "worker/job.h"

/* pan prints this, and a proctype's name, when `p@label` could mean more than one process. */
#define PAN_PATCH_INSTANCES "spind: several instances of "
/* pan prints this, a pid and a proctype's name, when the two first come together. */
#define PAN_PATCH_STARTED "spind: started "

/* pan copies a label that opens an option or braces to each place after it. A plain model has its
 * labels where they belong, so only claims and traces keep that. It is short of `&` for sed. */
#define PAN_PATCH_OWN_LABELS                                                                       \
    "if (Btypes[n] - I_PROC + 0U <= P_PROC - I_PROC) { mapstate[n][j] = T->st; return; }"
#define PAN_PATCH_LABELS_SCRIPT "s/^{.progstate/{ " PAN_PATCH_OWN_LABELS " progstate/"

/* pan would try the options of an escape backwards, and so take its `else` before the others. It
 * would also refuse that `else` beside one in the main sequence. */
#define PAN_PATCH_ESCAPE "T2->e_trans = p;"
#define PAN_PATCH_ESCAPE_IN_ORDER                                                                  \
    PAN_PATCH_ESCAPE " if (T2->forw == 2) T2->tp = \"else \"; if (trans[n][i]->e_trans == p) {"    \
                     " for (T3 = trans[n][i]; T3->nxt->e_trans == p; T3 = T3->nxt) {}"             \
                     " T2->nxt = T3->nxt; T3->nxt = T2; continue; }"
#define PAN_PATCH_ESCAPE_SCRIPT "s/" PAN_PATCH_ESCAPE "/" PAN_PATCH_ESCAPE_IN_ORDER "/"

/* pan compares states without the padding at the end of a process. SPIN counts that too high beside
 * priorities or wide `unsigned`s, and then the last variables are not compared. */
#define PAN_PATCH_PADDING "short Air"
#define PAN_PATCH_NO_PADDING "short Air[_NP_ + 1], SpinsAir"
#define PAN_PATCH_PADDING_SCRIPT "s/^" PAN_PATCH_PADDING "/" PAN_PATCH_NO_PADDING "/"

/* For every search: a stack that costs only what is used, a better hash, whole states, an end to
 * each fair search, labels that stay where they are, escapes in order, and a trail for a division
 * by zero or a dead channel. */
bool pan_patch_always(Job *job, GError **error);
/* Keeps `p[1]@label` from reading a process that is no p, and has the two lines above printed. */
bool pan_patch_remote_references(Job *job, GError **error);
/* Makes a step with a run-time error lead nowhere. A bad index is one only if `with_indices`. */
bool pan_patch_errors(Job *job, bool with_indices, GError **error);
/* Makes pan take one run, as the file `plan` says, in place of its search. */
bool pan_patch_steps(Job *job, const char *plan, GError **error);
/* Makes `pan -a` report only runs that end or deadlock, which `pan -a -f` can miss. */
bool pan_patch_finite_runs(Job *job, GError **error);
