/* A Promela model as a Space. machine.c sets it up, layout.c finds the processes in a state,
 * moves.c has the rules by which they move, and faults.c catches and writes down what goes wrong.
 */
#pragma once

#include "checkers/spin/parallel/chart.h"
#include "checkers/spin/parallel/module.h"
#include "checkers/spin/parallel/ownership.h"
#include "checkers/spin/parallel/question.h"
#include "explore/explore.h"

#include <setjmp.h>

#define MACHINE_MOST_SLOTS 256
#define MACHINE_CLAIM_STEPS 4 /* in one atomic move of a claim */

typedef struct {
    Question question;
    const char
        *private_lines; /* as for chart_init; empty for no reduction, or for several questions */
    bool exhausts;      /* like `pan -c0`, it overlooks findings and so counts every state */
} MachineRules;

typedef struct {
    Space space; /* first, so that a Space is its Machine */
    MachineRules rules;
    Chart chart;
    BoundTables tables;
    Optimiser *optimiser;
    Ownership ownership;
    unsigned global_queues, claim_type;
    unsigned claim_start; /* the state in which the module's claim starts */
    size_t claim_offset;  /* in a state */
    int claim_shift;      /* of the transitions of the claim's part, from those that it has alone */
    atomic_int *queues_of; /* by proctype: how many each of its processes makes */

    pthread_mutex_t lock; /* guards the next two */
    uint8_t *reached;     /* by place */
    GPtrArray *spare;
    GString *trail;  /* as pan would write it */
    gint64 length;   /* of the trail */
    char *message;   /* pan's words for the finding */
    Finding finding; /* its weight */
} Machine;

typedef struct {
    const BoundOption *option;
    int slot;
} Move;

typedef struct {
    const BoundOption *steps[MACHINE_CLAIM_STEPS];
    unsigned count, state;
    bool cyclic;
} ClaimMove;

struct Walker {
    Binding model;
    Chart chart; /* a copy, to save an indirection */
    Machine *machine;
    bool optimised;
    bool claimed; /* a claim moves before each step */

    /* Where things lie in the model's state. */
    int base, count; /* the slots of the processes, which follow the claim's */
    uint8_t *processes[MACHINE_MOST_SLOTS];
    uint8_t types[MACHINE_MOST_SLOTS];
    size_t span;      /* whole blocks: no state so far was longer */
    unsigned layouts; /* how often they have been worked out */

    /* One expansion. */
    SpaceVisit *visit;
    void *visitor;
    Successor successor;
    Labels labels;
    const Place *places[MACHINE_MOST_SLOTS]; /* in the state that is expanded */
    uint64_t heard;                          /* the processes that `listens` is known of */
    uint64_t listens[SPACE_MOST_PROCESSES];  /* as named_channels, in the state that is expanded */
    ClaimMove *claim_moves;
    unsigned claim_move_count, claim_move; /* the second is being visited */
    Move *moves;                           /* that lead to the state in the model */
    unsigned depth, nesting, successors;
    uint8_t *copies, *free_copy; /* a stack of states to go back to */
    uint8_t *relied;             /* by place and channel: the roles that were reported */
    uint8_t *arrived;            /* by place: a process has stood there */

    /* After a fault the expansion starts again, and catches the faults of each step apart. */
    sigjmp_buf *catcher;
    bool careful;
    bool rehearsing; /* it is always careful, and keeps all moves */
    bool writing;
    bool dead_end;  /* the last step failed, and left the state in disorder */
    Move attempted; /* when careful */
};

/* Loads MODULE_QUICK. NULL, with the reason, if the search cannot take this model. */
Machine *machine_new(const MachineRules *rules, Optimiser *optimiser, const char **obstacle);
/* For the searches from now on. False if the claim has no such part. */
bool machine_turn_to(Machine *machine, Question question);
static inline bool machine_is_claimed(const Machine *machine)
{
    return machine->tables.has_claim && machine->rules.question.part != QUESTION_UNCLAIMED;
}
/* As pan does. Every walker must have been closed. */
void machine_print_unreached(Machine *machine);
/* Searches until a search is not stale. */
Exploration machine_explore(Machine *machine, const ExploreLimits *limits, Pulse *pulse);
/* Changes over to the optimised module. */
void machine_upgrade(Walker *walker);

/* layout.c */
void layout_derive(Walker *walker);
/* After a step that started or ended a process. Returns the new ones. */
uint64_t layout_note_change(Walker *walker);

/* moves.c */
#define MOVES_MOST_STEPS (1 << 20) /* in one atomic sequence */
#define MOVES_COPY_BYTES (64 << 20)
#define MOVES_MOST_CLAIM_MOVES 4096
Labels moves_expand(Walker *walker, const uint8_t *state, size_t size, SpaceVisit *visit,
                    void *visitor);

/* faults.c */
void faults_catch_divisions(void);
void faults_bind(Walker *walker, Binding *binding);
/* For this thread, until it is called again. */
void faults_attend(Walker *walker);
void faults_note(Walker *walker, Finding finding, const char *message, const char *detail);
/* Notes it, and leaves the expansion. */
G_NORETURN void faults_obstruct(Walker *walker, const char *reason);
/* As BoundStep. An option that fails is returned too, with walker->dead_end set. */
const BoundOption *faults_step_carefully(Walker *walker, const BoundOption *option,
                                         const BoundOption *end, int slot, int flags);
void faults_rehearse(Walker *walker);
void faults_write_step(Walker *walker);
void faults_write_cycle(Walker *walker);
void faults_write_finding(Walker *walker, const uint8_t *state, size_t size);

static inline uint64_t slot_bit(int slot)
{
    return slot < SPACE_MOST_PROCESSES ? UINT64_C(1) << slot : 0;
}
