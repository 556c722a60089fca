/* What the search and a compiled copy of a model know of each other. Any C compiler reads this. */
#ifndef SPIND_BINDING_H
#define SPIND_BINDING_H

#define BINDING_SYMBOL "spind_bind"
/* pan.m, with spind_name() round the channel that a receive compares with the pending one. */
#define BINDING_MOVES "moves.m"

/* One of a process's choices. SPIN's code reads the first two fields by these names. */
typedef struct BoundOption {
    int forw; /* its case in pan.m */
    int st;   /* the state that it leads to, or 0 */
    int id;   /* in a trail */
    int escape;
    unsigned char atomic;  /* the process keeps control after it */
    unsigned char role;    /* in which it uses channels */
    unsigned short traits; /* the search's own */
    const char *text;
} BoundOption;

enum { BOUND_LOOKS, BOUND_SENDS, BOUND_RECEIVES, BOUND_ROLES };

enum {
    BOUND_MOVED = 1,
    BOUND_TIMEOUT = 2,
    BOUND_PROGRESS = 4,
    BOUND_PEEK = 8 /* a send or receive is not taken, but sets `ready_channel` */
};

/* Takes the first executable option from `option` up to `end` and returns it, or NULL. It leaves
 * the process's own state number as it was. */
typedef const BoundOption *BoundStep(const BoundOption *option, const BoundOption *end, int slot,
                                     unsigned char *process, int flags);

typedef struct {
    int is_claim, state_count;
    const unsigned char *ends, *accepts, *progresses, *watched; /* by state */
    const short *lines;
    unsigned char *reached;
} BoundProctype;

/* The first copy alone builds the tables and the initial state. */
typedef struct {
    int has_claim, seeks_non_progress, has_timeout, has_rendezvous, merged;
    int watches_control;            /* a step on local data can change what others may do */
    unsigned type_mask, state_mask; /* within a process's first word */
    void *transitions;
    void (*describe)(int type, BoundProctype *proctype);
    /* False beyond the last. */
    int (*option)(int type, int state, int index, BoundOption *option);
    void (*print_unreached)(void);
} BoundTables;

typedef struct {
    /* From the search. `fail` does not return. */
    void *walker;
    void (*fail)(void *walker, const char *message);
    void (*assertion_failed)(void *walker, const char *condition, int slot);
    /* Once it returns true, it is not called again for that channel and role. */
    int (*uses_channel)(void *walker, int channel, int role, int slot);
    BoundTables *tables; /* filled if `transitions` is NULL */

    /* From the model. */
    unsigned char *state, *last_mover; /* the second may be NULL */
    unsigned long *size, capacity, globals_size;
    int *process_offsets, *queue_offsets;
    unsigned char *process_gaps, *queue_gaps;
    short *rendezvous;  /* the channel that a message waits on, or -1 */
    int *ready_channel; /* negative if it has no room, or no message; 0 for a rendezvous */
    unsigned long long
        *named_channels; /* each receive by rendezvous sets its channel's bit, modulo 64 */
    int type_count, queue_type_count, queue_type_offset;
    const unsigned *process_sizes, *queue_sizes;
    const short *paddings; /* at the end of each proctype */
    BoundStep *step;
    int (*may_move)(int slot, int flags); /* by priority and `provided`; may be NULL */
    const unsigned char *reached;         /* for each proctype, `most_states` flags */
    int most_states;
} Binding;

#endif
