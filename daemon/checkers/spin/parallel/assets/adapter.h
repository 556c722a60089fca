/* Makes a shared object of pan.c that offers its transitions and nothing else. The file that
 * includes this defines SPIND_TYPES and SPIND_QUEUES, which list the numbers of both. With
 * SPIND_STEPS_ONLY, the optimiser is spared the code that builds the tables. */
#include "binding.h"

/* Tells pan's definition, with `void`, from its call, which then goes to the function below. */
#define do_the_search(nothing) spind_search_##nothing()
static void spind_search_(void)
{
}
#define main spind_pan_main
#include "pan.c"

#define SPIND_STATES(n) char type##n[_nstates##n + 1];
#define SPIND_PROCESS_SIZE(n) sizeof(P##n),
#define SPIND_QUEUE_SIZE(n) sizeof(Q##n),
#define SPIND_STATE_COUNT(n) _nstates##n,

typedef union {
    SPIND_TYPES(SPIND_STATES)
} SpindLongest;

static const unsigned spind_process_sizes[] = {SPIND_TYPES(SPIND_PROCESS_SIZE)};
static const unsigned spind_queue_sizes[] = {0, SPIND_QUEUES(SPIND_QUEUE_SIZE)};
static uchar spind_reached[_NP_ + 1][sizeof(SpindLongest)];
static uchar spind_nothing[VECTORSZ];
static Trail spind_frames[4];
static Binding *spind_binding;

static void spind_fail(char *message)
{
    spind_binding->fail(spind_binding->walker, message);
}

static int spind_bad_index(void)
{
    spind_fail("assertion violated - invalid array index");
    return 0;
}

static inline int spind_index(int index, int size)
{
    return (unsigned)index < (unsigned)size ? index : spind_bad_index();
}

static inline void spind_assert(int holds, const char *condition, int slot)
{
    if (!holds)
        spind_binding->assertion_failed(spind_binding->walker, condition, slot);
}

/* For each channel and role: the slot that was last reported plus 1, or SPIND_ANYONE. */
#define SPIND_ANYONE 256
static short spind_users[MAXQ + 1][BOUND_ROLES];
static int spind_ready_channel;
static unsigned long long spind_named_channels;

static inline int spind_name(int channel)
{
    spind_named_channels |= 1ULL << (channel & 63);
    return channel;
}

static inline int spind_use(int channel, int role, int slot)
{
    short *user = &spind_users[channel & MAXQ][role];
    if (*user != slot + 1 && *user != SPIND_ANYONE)
        *user = spind_binding->uses_channel(spind_binding->walker, channel & MAXQ, role, slot)
                    ? SPIND_ANYONE
                    : slot + 1;
    return channel;
}

#if NQS > 0
/* Each send starts by asking the first, and each receive by asking the second. */
static inline int spind_full(int channel, int flags)
{
    int full = q_full(channel);
    if (!(flags & BOUND_PEEK))
        return full;
#if SYNC
    if (q_zero(channel))
        return 1;
#endif
    spind_ready_channel = full ? -channel : channel;
    return 1;
}

static inline int spind_length(int channel, int flags)
{
    int length = q_len(channel);
    if (!(flags & BOUND_PEEK))
        return length;
    spind_ready_channel = length ? channel : -channel;
    return 0;
}
#endif

static inline void spind_set_flags(Trail *frame, int flags)
{
    frame->o_pm = flags & (BOUND_MOVED | BOUND_PROGRESS);
    frame->tau = (flags & BOUND_TIMEOUT) != 0;
}

#if defined(HAS_PRIORITY) || defined(HAS_PROVIDED)
static int spind_may_move(int slot, int flags)
{
    P0 *process = (P0 *)(_this = pptr(slot));
    TstOnly = 0;
    spind_set_flags(trpt, flags);
#ifdef HAS_PRIORITY
    return highest_priority(process->_pid, slot, 0);
#else
    return provided(slot, process->_t, process->_p, 0);
#endif
}
#endif

#ifndef SPIND_STEPS_ONLY
static void spind_describe(int type, BoundProctype *proctype)
{
    static const int counts[] = {SPIND_TYPES(SPIND_STATE_COUNT)};
    int i;
    proctype->is_claim = type == _NP_ || Btypes[type] == N_CLAIM;
    proctype->state_count = counts[type];
    proctype->ends = stopstate[type];
    proctype->accepts = accpstate[type];
    proctype->progresses = progstate[type];
    proctype->watched = visstate[type];
    proctype->reached = reached[type];
    proctype->lines = 0;
    for (i = 0; src_all[i].src; i++)
        if (src_all[i].tp == type)
            proctype->lines = src_all[i].src;
}

static int spind_option(int type, int state, int index, BoundOption *option)
{
    Trans *t = trans[type][state];
    while (t && index-- > 0)
        t = t->nxt;
    if (!t)
        return 0;
    option->forw = t->forw;
    option->st = t->st;
    option->id = t->t_id;
    option->atomic = (t->atom & 2) != 0;
    option->text = t->tp;
#ifdef HAS_UNLESS
    option->escape = t->e_trans;
#endif
    return 1;
}

static unsigned spind_first_word(int type, int state)
{
    static P0 process;
    unsigned word;
    process._t = type;
    process._p = state;
    memcpy(&word, &process, sizeof word);
    return word;
}

static void spind_build_tables(BoundTables *tables)
{
    ssize = 2;
    run();
    tables->transitions = trans;
    tables->describe = spind_describe;
    tables->option = spind_option;
    tables->print_unreached = do_reach;
    tables->type_mask = spind_first_word(-1, 0);
    tables->state_mask = spind_first_word(0, -1);
    tables->has_claim = BASE;
    tables->has_rendezvous = SYNC > 0;
#ifdef NP
    tables->seeks_non_progress = 1;
#endif
#ifdef ETIM
    tables->has_timeout = 1;
#endif
#ifdef MERGED
    tables->merged = 1;
#endif
#if defined(HAS_PRIORITY) || defined(HAS_PROVIDED) || defined(HAS_ENABLED) ||                      \
    defined(HAS_PCVALUE) || defined(HAS_LAST)
    tables->watches_control = 1;
#endif
}
#endif

static BoundStep spind_step;

#ifdef __GNUC__
__attribute__((visibility("default"), externally_visible))
#endif
void spind_bind(Binding *binding)
{
    int type;
    spind_binding = binding;
    uerror = Uerror = spind_fail;
    trail = trpt = spind_frames + 1;
    /* pan learns how many fields a kind of channel has when it makes one. */
    for (type = 1; type < sizeof spind_queue_sizes / sizeof *spind_queue_sizes; type++) {
        addqueue(0, type, 0);
        now._nr_qs = vsize = 0;
    }
#ifndef SPIND_STEPS_ONLY
    if (!binding->tables->transitions)
        spind_build_tables(binding->tables);
#endif
    trans = binding->tables->transitions;
    noptr = noqptr = spind_nothing;
    for (type = 0; type <= _NP_; type++)
        if (!reached[type])
            reached[type] = spind_reached[type];

    binding->state = (uchar *)&now;
    binding->size = &vsize;
    binding->capacity = VECTORSZ;
    binding->globals_size = sizeof(State) - VECTORSZ;
    binding->process_offsets = P_o;
    binding->queue_offsets = Q_o;
    binding->process_gaps = P_s;
    binding->queue_gaps = Q_s;
    binding->rendezvous = &boq;
    binding->named_channels = &spind_named_channels;
    binding->ready_channel = &spind_ready_channel;
    binding->type_count = _NP_ + 1;
    binding->queue_type_count = sizeof spind_queue_sizes / sizeof *spind_queue_sizes;
    binding->queue_type_offset = Offsetof(Q0, _t);
    binding->process_sizes = spind_process_sizes;
    binding->queue_sizes = spind_queue_sizes;
    binding->paddings = SpinsAir; /* as pan_patch.h renames it */
    binding->step = spind_step;
    binding->reached = spind_reached[0];
    binding->most_states = sizeof(SpindLongest);
#ifdef HAS_LAST
    binding->last_mover = &now._last;
#endif
#if defined(HAS_PRIORITY) || defined(HAS_PROVIDED)
    binding->may_move = spind_may_move;
#endif
}

/* A step is undone by copying the state back, so all that pan.m saves for undoing goes to locals,
 * where the optimiser drops it. */
#undef Index
#define Index(index, size) spind_index(index, size)
#define spin_assert(holds, condition, ...) spind_assert(holds, condition, II)
#define grab_ints(count) spind_saved
#define sv_save()
#define q_full(channel) spind_full(spind_use(channel, t->role, II), spind_flags)
#define q_len(channel) spind_length(spind_use(channel, t->role, II), spind_flags)
#define Q_has(channel, ...) Q_has(spind_use(channel, t->role, II), __VA_ARGS__)
#define delproc(save, slot) delproc(0, slot)
#define no_recvs(slot) 0
#define q_offset Q_o
#define proc_offset P_o
#define reached spind_reached
#define readtrail 0
#define verbose 0

static const BoundOption *spind_step(const BoundOption *t, const BoundOption *end, int II,
                                     uchar *spind_process, int spind_flags)
{
    Trail spind_own_frames[2];
    int spind_saved[512], XX;
    uchar _m;
    spind_set_flags(spind_own_frames, spind_flags);
#if defined(HAS_ENABLED) || defined(HAS_PRIORITY)
    spind_set_flags(trpt, spind_flags);
    TstOnly = 0;
    _this = spind_process;
#endif
#define TstOnly 0
#define tt 0
#define trpt spind_own_frames
#define _this spind_process
    for (; t < end; t++) {
#include BINDING_MOVES
    P999:
        return t;
    }
    return 0;
}
