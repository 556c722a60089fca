/* The successors of a state, by the rules of pan's new_state.
 *
 * The claim moves first. Then one process takes a step, a receiver answers if that was a
 * rendezvous, and whoever is in an atomic sequence goes on until it ends or blocks. Last, processes
 * at eager places hurry on. Each choice on the way is a level of recursion, which puts the state
 * back from a copy. `timeout` is true only if nothing else can move, and if nothing can at all, the
 * claim goes on alone. */
#include "checkers/spin/parallel/machine.h"

#define MOST_NESTING 20000
#define MOST_SUCCESSORS 2000000 /* of one state; they are all held at once */
#define MOST_EAGER_FORKS 2
#define MOST_EAGER_LAPS 256
#define TRANSFER_LAP 4 /* it counts as so many, for a message may go round for ever */

/* What is known on the way to a successor. */
typedef struct {
    uint64_t movers;
    uint64_t restless; /* these may stand at eager places */
} Way;

typedef struct {
    const uint8_t *bytes;
    size_t size;
    unsigned layouts;
    short rendezvous;
} Copy;

static bool move_process(Walker *walker, int slot, int flags, Way way, unsigned forks, Copy *copy);

static inline void copy_blocks(uint8_t *to, const uint8_t *from, size_t size)
{
    size_t at = 0;
    do {
        memcpy(to + at, from + at, SPACE_BLOCK);
        /* Keeps the compiler from making a call of this, which costs more than a short copy. */
        __asm__("" : "+r"(at));
    } while ((at += SPACE_BLOCK) < size);
}

static inline Copy push_copy(Walker *walker)
{
    Copy copy = {walker->free_copy, walker->span, walker->layouts, *walker->model.rendezvous};
    if (G_UNLIKELY(++walker->nesting > MOST_NESTING ||
                   copy.bytes + copy.size > walker->copies + MOVES_COPY_BYTES))
        faults_obstruct(walker, "an atomic sequence makes too many choices");
    copy_blocks(walker->free_copy, walker->model.state, copy.size);
    walker->free_copy += copy.size;
    return copy;
}

static inline void pop_copy(Walker *walker, const Copy *copy)
{
    walker->free_copy -= copy->size;
    walker->nesting--;
}

static inline void restore(Walker *walker, Copy *copy)
{
    copy_blocks(walker->model.state, copy->bytes, copy->size);
    if (G_UNLIKELY(walker->layouts != copy->layouts)) {
        memset(walker->model.state + copy->size, 0, walker->span - copy->size);
        layout_derive(walker);
        walker->layouts = copy->layouts;
        walker->dead_end = false;
    }
}

static inline const Place *place_of(const Walker *walker, int slot)
{
    return &walker->chart.places[chart_index_of(&walker->chart, walker->processes[slot])];
}

static inline unsigned set_place(Walker *walker, int slot, unsigned state)
{
    const Chart *chart = &walker->chart;
    unsigned index = state << chart->type_bits | walker->types[slot];
    chart_put(chart, walker->processes[slot], index);
    return index;
}

static inline const BoundOption *step(Walker *walker, const BoundOption *option,
                                      const BoundOption *end, int slot, int flags)
{
    if (G_UNLIKELY(walker->careful))
        return faults_step_carefully(walker, option, end, slot, flags);
    return walker->model.step(option, end, slot, walker->processes[slot], flags);
}

static inline bool may_move(const Walker *walker, int slot, int flags)
{
    return G_LIKELY(!walker->model.may_move) || walker->model.may_move(slot, flags);
}

/* What the model's own code leaves to be done after a step. */
static inline void finish_step(Walker *walker, int slot, const BoundOption *option, Way *way)
{
    if (G_UNLIKELY(walker->depth == MOVES_MOST_STEPS))
        faults_obstruct(walker, "an atomic sequence is too long");
    walker->moves[walker->depth++] = (Move){option, slot};
    way->movers |= slot_bit(slot);
    way->restless |= option->traits & OPTION_TO_EAGER ? slot_bit(slot) : 0;
    if (G_LIKELY(option->st))
        walker->arrived[set_place(walker, slot, option->st)] |= *walker->model.rendezvous == -1;
    if (G_UNLIKELY(walker->model.last_mover))
        *walker->model.last_mover = slot - walker->base;
    if (G_UNLIKELY(walker->model.state[0] != walker->count)) {
        way->restless |= layout_note_change(walker);
        way->restless &= walker->count < SPACE_MOST_PROCESSES ? slot_bit(walker->count) - 1 : ~0ULL;
    }
    for (int other = walker->base; option->traits & OPTION_WAKES && other < walker->count; other++)
        way->restless |= place_of(walker, other)->traits & PLACE_TRANSFERS ? slot_bit(other) : 0;
}

static inline void visit(Walker *walker, uint64_t movers)
{
    if (G_UNLIKELY((walker->successors += 1 + walker->claim_move_count / 2) > MOST_SUCCESSORS))
        faults_obstruct(walker, "a state has too many successors");
    walker->successor.size = walker->span;
    walker->successor.movers = movers;
    if (!walker->claimed) {
        walker->visit(walker->visitor, &walker->successor);
        return;
    }
    for (; walker->claim_move < walker->claim_move_count; walker->claim_move++) {
        const ClaimMove *move = &walker->claim_moves[walker->claim_move];
        set_place(walker, 0, move->state);
        walker->successor.cyclic = move->cyclic;
        walker->visit(walker->visitor, &walker->successor);
    }
    walker->claim_move = 0;
}

/* Takes the place's only viable option and returns it. Otherwise it counts them. */
static const BoundOption *take_only_option(Walker *walker, int slot, const Place *place,
                                           unsigned *viable)
{
    const BoundOption *end = place->first + place->count, *only = NULL;
    if (place->count == 1 && !walker->careful)
        return step(walker, place->first, end, slot, 0);
    Copy copy = push_copy(walker);
    int flags = 0;
    bool taken = false;
    for (const BoundOption *option = place->first;
         !taken && *viable < 2 && option < end && (option = step(walker, option, end, slot, flags));
         option++) {
        flags = BOUND_MOVED;
        if (!walker->dead_end) {
            only = option;
            taken = ++*viable == 1 &&
                    (option + 1 == end || (option + 2 == end && option[1].traits & OPTION_ELSE));
        }
        if (!taken)
            restore(walker, &copy);
    }
    pop_copy(walker, &copy);
    return *viable != 1 ? NULL : taken ? only : step(walker, only, only + 1, slot, 0);
}

/* Then no other process can change which of the place's options are executable. A channel that a
 * process has made could vanish with it. */
static bool channels_are_ready(Walker *walker, int slot, const Place *place)
{
    Machine *machine = walker->machine;
    size_t index = place - walker->chart.places;
    place_each_option (option, place) {
        if (!(option->traits & OPTION_TRANSFER))
            continue;
        *walker->model.ready_channel = 0;
        if (step(walker, option, option + 1, slot, BOUND_PEEK) && !walker->dead_end)
            faults_obstruct(walker, "a look at a channel took the step");
        walker->dead_end = false;
        int named = *walker->model.ready_channel;
        unsigned channel = (unsigned)ABS(named) > machine->global_queues ? 0 : ABS(named);
        bool ready = named > 0 && !machine->ownership.ends[channel][option->role].banned;
        if (!ready && !machine->ownership.on_trial)
            return false;
        uint8_t *relied = &walker->relied[index * OWNERSHIP_CHANNELS + channel];
        if (G_UNLIKELY(!(*relied & option->role)))
            ownership_rely(&machine->ownership, channel, option->role,
                           &walker->chart.places[index]);
        *relied |= option->role;
        if (!ready)
            return false;
    }
    return true;
}

static G_GNUC_NO_INLINE void hurry(Walker *walker, Way way, unsigned forks)
{
    for (unsigned laps = 0; way.restless;) {
        int slot = __builtin_ctzll(way.restless);
        const Place *place = place_of(walker, slot);
        way.restless &= way.restless - 1;
        bool transfers = place->traits & PLACE_TRANSFERS;
        if (!(place->traits & PLACE_EAGER) ||
            (transfers && !channels_are_ready(walker, slot, place)) ||
            (place->traits & PLACE_LOOPS &&
             (laps += transfers ? TRANSFER_LAP : 1) > MOST_EAGER_LAPS))
            continue;
        unsigned viable = 0;
        const BoundOption *option = take_only_option(walker, slot, place, &viable);
        if (option) {
            finish_step(walker, slot, option, &way);
        } else if (viable > 1 && forks < MOST_EAGER_FORKS && !(place->traits & PLACE_LOOPS)) {
            Copy copy = push_copy(walker);
            move_process(walker, slot, 0, way, forks + 1, &copy);
            pop_copy(walker, &copy);
            return;
        }
    }
    visit(walker, way.movers);
}

/* Whether all is as in the state that is expanded, but for the sender and its message. */
static bool only_sent(const Walker *walker)
{
    for (unsigned i = 0; i + 1 < walker->depth; i++)
        if (walker->moves[i].option->traits & OPTION_WRITES)
            return false;
    return !walker->chart.fickle_channels;
}

/* Most processes wait on other channels, which one try shows for all the senders. */
static G_GNUC_NO_INLINE bool find_receivers(Walker *walker, int sender, Way way)
{
    unsigned long long *named = walker->model.named_channels;
    uint64_t channel = UINT64_C(1) << *walker->model.rendezvous % 64;
    uint64_t comparable = !walker->careful && only_sent(walker) ? ~UINT64_C(0) : 0;
    Copy copy = {0};
    bool met = false;
    for (int slot = walker->count - 1; slot >= walker->base; slot--) {
        uint64_t bit = slot_bit(slot) & comparable;
        if (slot == sender || (walker->heard & bit && !(walker->listens[slot] & channel)))
            continue;
        unsigned long long before = *named;
        *named = 0;
        const Place *place = place_of(walker, slot);
        if (place->traits & PLACE_RECEIVES) {
            copy = copy.bytes ? copy : push_copy(walker);
            met |= move_process(walker, slot, 0, way, 0, &copy);
        }
        /* After a meeting, an `unless` may have kept some options from being tried. */
        if (bit & ~walker->heard)
            walker->listens[slot] = place->count && place->first->escape ? ~UINT64_C(0) : *named;
        walker->heard |= bit;
        *named |= before;
    }
    if (copy.bytes)
        pop_copy(walker, &copy);
    walker->arrived[chart_index_of(&walker->chart, walker->processes[sender])] |= met;
    return met;
}

/* Goes on from a step just taken. False if it was a send that nobody receives. */
static inline bool follow(Walker *walker, int slot, const BoundOption *option, Way way,
                          unsigned forks)
{
    while (G_LIKELY(!walker->dead_end)) {
        finish_step(walker, slot, option, &way);
        if (*walker->model.rendezvous != -1)
            return find_receivers(walker, slot, way);
        const Place *place = option->atomic ? place_of(walker, slot) : NULL;
        if (place && (place->count != 1 || place->first->traits & OPTION_SENDS)) {
            Copy copy = push_copy(walker);
            bool moved = move_process(walker, slot, 0, way, 0, &copy);
            pop_copy(walker, &copy);
            if (moved)
                break;
        } else if (place && may_move(walker, slot, 0) &&
                   (option = step(walker, place->first, place->first + 1, slot, 0))) {
            continue;
        }
        if (way.restless)
            hurry(walker, way, forks);
        else
            visit(walker, way.movers);
        break;
    }
    return true;
}

/* Once an escape of an `unless` has been taken, only its siblings are left. */
static const BoundOption *end_of_escape(const BoundOption *option, const BoundOption *end)
{
    const BoundOption *next = option;
    while (next < end && next->escape == option->escape)
        next++;
    return next;
}

/* Follows `option`, which has been taken, and then tries those after it. The state in `copy` is the
 * one before, and is in the model again on return. */
static bool follow_options(Walker *walker, int slot, const BoundOption *option,
                           const BoundOption *last, int flags, Way way, unsigned forks, Copy *copy)
{
    const BoundOption *end = last;
    unsigned depth = walker->depth;
    short channel = copy->rendezvous;
    do {
        bool moved = follow(walker, slot, option, way, forks);
        restore(walker, copy);
        *walker->model.rendezvous = channel;
        walker->depth = depth;
        flags |= moved ? BOUND_MOVED : 0;
        if (G_UNLIKELY(option->escape))
            end = moved ? end_of_escape(option, last) : last;
    } while (++option < end && (option = step(walker, option, end, slot, flags)));
    return flags & BOUND_MOVED;
}

static bool move_process(Walker *walker, int slot, int flags, Way way, unsigned forks, Copy *copy)
{
    const Place *place = place_of(walker, slot);
    const BoundOption *end = place->first + place->count;
    const BoundOption *option =
        may_move(walker, slot, flags) ? step(walker, place->first, end, slot, flags) : NULL;
    return option && follow_options(walker, slot, option, end, flags, way, forks, copy);
}

static void add_claim_move(Walker *walker, unsigned state)
{
    for (unsigned i = 0; i < walker->claim_move_count; i++)
        if (walker->claim_moves[i].state == state)
            return;
    if (walker->claim_move_count == MOVES_MOST_CLAIM_MOVES - 1)
        faults_obstruct(walker, "the claim has too many moves");
    uint32_t cycle = place_of(walker, 0)->cycle;
    ClaimMove *move = &walker->claim_moves[walker->claim_move_count++];
    move->count = walker->depth;
    move->state = state;
    move->cyclic = walker->chart.accepts_outside_claim ||
                   (cycle && chart_place(&walker->chart, walker->types[0], state)->cycle == cycle);
    for (unsigned i = 0; i < walker->depth; i++)
        move->steps[i] = walker->moves[i].option;
}

/* A claim changes nothing, so its moves can be listed first and each step of the model taken once.
 */
static bool list_claim_moves(Walker *walker, unsigned state, int flags, Copy *copy)
{
    const Place *place = chart_place(&walker->chart, walker->types[0], state);
    const BoundOption *option = place->first, *end = option + place->count;
    int moved = 0;
    if (!(place->traits & PLACE_UNFINISHED)) {
        faults_note(walker, FINDING_VIOLATION, "end state in claim reached", "");
        return true;
    }
    for (; option < end && (option = step(walker, option, end, 0, flags | moved)); option++) {
        unsigned target = option->st ? (unsigned)option->st : state;
        moved = BOUND_MOVED;
        if (G_UNLIKELY(walker->dead_end)) {
            restore(walker, copy);
            continue;
        }
        if (walker->depth == MACHINE_CLAIM_STEPS)
            faults_obstruct(walker, "an atomic sequence of the claim is too long");
        walker->moves[walker->depth++] = (Move){option, 0};
        if (!option->atomic &&
            chart_place(&walker->chart, walker->types[0], target)->traits & PLACE_UNFINISHED)
            add_claim_move(walker, target);
        else if (!list_claim_moves(walker, target, flags, copy))
            faults_obstruct(walker, "an atomic sequence of the claim blocks");
        walker->depth--;
    }
    return moved;
}

/* As move_process, with a short way for the steps that most states have alone. */
static inline bool move_plainly(Walker *walker, int slot, int flags, Copy *copy)
{
    const BoundOption *option = walker->places[slot]->first;
    const BoundOption *end = option + walker->places[slot]->count;
    while ((option = walker->model.step(option, end, slot, walker->processes[slot], flags))) {
        if (option->traits & (OPTION_INVOLVED | OPTION_TO_EAGER | OPTION_WAKES))
            return follow_options(walker, slot, option, end, flags, (Way){0}, 0, copy);
        walker->arrived[set_place(walker, slot, option->st)] = true;
        visit(walker, slot_bit(slot));
        copy_blocks(walker->model.state, copy->bytes, copy->size);
        flags |= BOUND_MOVED;
        if (++option == end)
            break;
    }
    return flags & BOUND_MOVED;
}

static inline bool move_all(Walker *walker, int flags, uint64_t restless, Copy *copy)
{
    bool any = false, plain = !restless && !walker->careful && !walker->model.may_move;
    for (int slot = walker->count - 1; slot >= walker->base; slot--)
        if (G_LIKELY(plain) ? move_plainly(walker, slot, flags, copy)
                            : move_process(walker, slot, flags, (Way){0, restless}, 0, copy)) {
            walker->labels.able |= slot_bit(slot);
            any = true;
        }
    return any;
}

static void stand_still(Walker *walker)
{
    const Machine *machine = walker->machine;
    const Question *question = &machine->rules.question;
    unsigned traits = 0;
    for (int slot = walker->base; slot < walker->count; slot++)
        traits |= walker->places[slot]->traits;
    if (question->safety && traits & PLACE_UNFINISHED)
        faults_note(walker, FINDING_VIOLATION, "invalid end state", "");
    else if (walker->claimed && !machine->tables.seeks_non_progress)
        visit(walker, 0);
    else if (!walker->claimed && question->cycles && traits & PLACE_ACCEPTS)
        faults_note(walker, FINDING_VIOLATION, "accept stutter", "");
}

/* Fills `places` and returns all their traits, or -1 if the layout is not this state's. */
static inline int find_places(Walker *walker)
{
    const Chart *chart = &walker->chart;
    const unsigned type_mask = (1U << chart->type_bits) - 1;
    int traits = 0;
    if (walker->model.state[0] != walker->count)
        return -1;
    for (int slot = 0, count = walker->count; slot < count; slot++) {
        unsigned index = chart_index_of(chart, walker->processes[slot]);
        if (G_UNLIKELY((index & type_mask) != walker->types[slot]))
            return -1;
        walker->places[slot] = &chart->places[index];
        traits |= chart->places[index].traits;
    }
    return traits;
}

static G_GNUC_NO_INLINE void expand(Walker *walker, const uint8_t *state, size_t size)
{
    walker->span = MAX(walker->span, size);
    copy_blocks(walker->model.state, state, walker->span);
    int traits = walker->careful ? -1 : find_places(walker);
    if (G_UNLIKELY(traits < 0)) {
        layout_derive(walker);
        traits = find_places(walker);
    }
    Copy copy = {state, walker->span, walker->layouts, -1};
    uint64_t restless = 0;
    for (int slot = 0; traits & PLACE_EAGER && slot < walker->count; slot++)
        if ((walker->places[slot]->traits & (PLACE_EAGER | PLACE_LOOPS | PLACE_TRANSFERS)) ==
            PLACE_EAGER)
            restless |= slot_bit(slot);
    walker->labels.accepting = traits & PLACE_ACCEPTS;
    if (walker->claimed) {
        walker->claim_move = MOVES_MOST_CLAIM_MOVES - 1;
        list_claim_moves(
            walker, chart_index_of(&walker->chart, walker->processes[0]) >> walker->chart.type_bits,
            traits & PLACE_PROGRESSES ? BOUND_PROGRESS : 0, &copy);
        walker->claim_move = 0;
        if (!walker->claim_move_count)
            return;
    }
    for (int flags = 0; !move_all(walker, flags, restless, &copy); flags = BOUND_TIMEOUT)
        if (flags || !walker->machine->tables.has_timeout) {
            stand_still(walker);
            return;
        }
}

static void start_over(Walker *walker, bool careful)
{
    walker->careful = careful;
    walker->labels = (Labels){0};
    walker->successor = (Successor){.state = walker->model.state, .cyclic = true};
    walker->claim_move_count = walker->claim_move = walker->depth = walker->nesting = 0;
    walker->free_copy = walker->copies;
    walker->heard = walker->successors = 0;
    walker->dead_end = false;
    *walker->model.rendezvous = -1;
}

Labels moves_expand(Walker *walker, const uint8_t *state, size_t size, SpaceVisit *visit_each,
                    void *visitor)
{
    if (G_UNLIKELY(!walker->optimised && walker->machine->optimiser->done))
        machine_upgrade(walker);
    sigjmp_buf catcher;
    walker->catcher = &catcher;
    walker->visit = visit_each;
    walker->visitor = visitor;
    faults_attend(walker);
    start_over(walker, walker->rehearsing);
    if (G_LIKELY(sigsetjmp(catcher, false) == 0)) {
        expand(walker, state, size);
    } else if (!walker->careful) {
        walker->span = MAX(walker->span, MIN(SPACE_BLOCKS(*walker->model.size),
                                             walker->machine->space.largest_size));
        start_over(walker, true);
        expand(walker, state, size);
    } else {
        walker->count = -1;
    }
    faults_attend(NULL);
    if (G_UNLIKELY(walker->machine->ownership.stale))
        walker->labels.finding = FINDING_OBSTACLE;
    return walker->labels;
}
