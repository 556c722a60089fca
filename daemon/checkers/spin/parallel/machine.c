#include "checkers/spin/parallel/machine.h"
#include "checkers/spin/parallel/reduction.h"

#define TRIAL_STATES 5000

static Walker *walker_new(Machine *machine)
{
    Walker *walker = g_new0(Walker, 1);
    walker->machine = machine;
    walker->claim_moves = g_new(ClaimMove, MOVES_MOST_CLAIM_MOVES);
    walker->moves = g_new(Move, MOVES_MOST_STEPS);
    walker->copies = g_malloc(MOVES_COPY_BYTES);
    faults_bind(walker, &walker->model);
    return walker;
}

static void learn_chart(Walker *walker)
{
    walker->chart = walker->machine->chart;
    walker->base = walker->machine->tables.has_claim;
    walker->claimed = machine_is_claimed(walker->machine);
    walker->relied = g_new0(uint8_t, walker->chart.has_transfers
                                         ? (walker->chart.place_mask + 1) * OWNERSHIP_CHANNELS
                                         : 0);
    walker->arrived = g_new0(uint8_t, walker->chart.place_mask + 1);
}

static void gather_reached(const Walker *walker)
{
    Machine *machine = walker->machine;
    const Binding *model = &walker->model;
    pthread_mutex_lock(&machine->lock);
    for (int type = 0; type < model->type_count; type++) {
        BoundProctype proctype;
        machine->tables.describe(type, &proctype);
        for (int state = 0; state < proctype.state_count; state++)
            machine->reached[state << walker->chart.type_bits | type] |=
                model->reached[type * model->most_states + state] |
                walker->arrived[state << walker->chart.type_bits | type];
    }
    pthread_mutex_unlock(&machine->lock);
}

void machine_upgrade(Walker *walker)
{
    Binding quick = walker->model;
    walker->optimised = true;
    gather_reached(walker);
    faults_bind(walker, &walker->model);
    if (!module_load(MODULE_OPTIMISED, &walker->model) || !module_agrees(&walker->model, &quick))
        walker->model = quick;
    walker->count = -1;
}

/* A module cannot be unloaded, so a closed walker is kept for the next thread. */
static Walker *open_walker(Space *space)
{
    Machine *machine = (Machine *)space;
    pthread_mutex_lock(&machine->lock);
    Walker *walker = machine->spare->len ? g_ptr_array_steal_index(machine->spare, 0) : NULL;
    pthread_mutex_unlock(&machine->lock);
    if (walker)
        return walker;
    walker = walker_new(machine);
    learn_chart(walker);
    walker->count = -1;
    return module_load(MODULE_QUICK, &walker->model) ? walker : NULL;
}

static void close_walker(Walker *walker)
{
    Machine *machine = walker->machine;
    gather_reached(walker);
    pthread_mutex_lock(&machine->lock);
    g_ptr_array_add(machine->spare, walker);
    pthread_mutex_unlock(&machine->lock);
}

void machine_print_unreached(Machine *machine)
{
    const Chart *chart = &machine->chart;
    for (unsigned type = 0; type < chart->type_count; type++) {
        BoundProctype proctype;
        machine->tables.describe(type, &proctype);
        for (int state = 0; state < proctype.state_count; state++)
            proctype.reached[state] |=
                proctype.is_claim || machine->reached[state << chart->type_bits | type];
    }
    machine->tables.print_unreached();
}

static void start_trail(Machine *machine)
{
    g_string_truncate(machine->trail, 0);
    machine->length = 0;
    g_clear_pointer(&machine->message, g_free);
    if (machine_is_claimed(machine))
        g_string_append_printf(machine->trail, "-2:%u:-2\n", machine->claim_type);
    if (machine->tables.merged)
        g_string_append(machine->trail, "-4:-4:-4\n");
}

static void start_again(Machine *machine)
{
    ownership_start_again(&machine->ownership);
    reduction_note_places(&machine->chart);
    for (guint i = 0; i < machine->spare->len; i++) {
        Walker *walker = machine->spare->pdata[i];
        walker->chart = machine->chart;
        walker->rehearsing = false;
        walker->claimed = machine_is_claimed(machine);
    }
    start_trail(machine);
}

bool machine_turn_to(Machine *machine, Question question)
{
    const Chart *chart = &machine->chart;
    machine->rules.question = question;
    machine->space.cycles = question.cycles;
    machine->space.fair = question.fair;
    if (!question.part)
        return true;
    unsigned state = machine->claim_start;
    const Place *jumps = chart_place(chart, machine->claim_type, state);
    if (!machine->tables.has_claim || question.part > jumps->count)
        return false;
    if (question.part != QUESTION_UNCLAIMED) {
        /* SPIN numbers states and transitions together, in the order of the text. */
        machine->claim_shift = jumps->first[question.part - 1].st;
        state = chart_place(chart, machine->claim_type, machine->claim_shift)->first->st;
    }
    chart_put(chart, (uint8_t *)machine->space.initial + machine->claim_offset,
              state << chart->type_bits | machine->claim_type);
    return true;
}

static Exploration explore_afresh(Machine *machine, const ExploreLimits *limits, Pulse *pulse)
{
    Exploration exploration;
    do {
        start_again(machine);
        exploration = explore(&machine->space, limits, pulse);
    } while (machine->ownership.stale);
    return exploration;
}

Exploration machine_explore(Machine *machine, const ExploreLimits *limits, Pulse *pulse)
{
    ExploreLimits trial = {.memory = limits->memory, .threads = 1, .most_states = TRIAL_STATES};
    machine->ownership.on_trial = true;
    if (machine->chart.has_transfers)
        explore_afresh(machine, &trial, pulse);
    machine->ownership.on_trial = false;
    return explore_afresh(machine, limits, pulse);
}

static const char *start(Machine *machine, Walker *walker)
{
    g_autofree char *moves = NULL;
    if (!g_file_get_contents(BINDING_MOVES, &moves, NULL, NULL) ||
        !module_load(MODULE_QUICK, &walker->model))
        return "the model does not load";
    const MachineRules *rules = &machine->rules;
    chart_init(&machine->chart, &walker->model, moves, rules->private_lines);
    if (machine->chart.obstacle)
        return machine->chart.obstacle;
    if (*rules->private_lines)
        reduction_mark(&machine->chart, rules->question.cycles, rules->question.fair);
    machine->queues_of = g_new0(atomic_int, machine->chart.type_count);
    machine->reached = g_new0(uint8_t, machine->chart.place_mask + 1);
    learn_chart(walker);
    machine->space.largest_size = SPACE_BLOCKS(walker->model.capacity);
    layout_note_change(walker);
    machine->space.initial = g_memdup2(walker->model.state, walker->span);
    machine->space.initial_size = walker->span;
    machine->claim_type = walker->types[0];
    machine->claim_offset = walker->model.process_offsets[0];
    machine->claim_start =
        chart_index_of(&machine->chart, machine->space.initial + machine->claim_offset) >>
        machine->chart.type_bits;
    return NULL;
}

Machine *machine_new(const MachineRules *rules, Optimiser *optimiser, const char **obstacle)
{
    Machine *machine = g_new(Machine, 1);
    *machine = (Machine){.space = {.open = open_walker,
                                   .close = close_walker,
                                   .expand = moves_expand,
                                   .rehearse = faults_rehearse,
                                   .write_step = faults_write_step,
                                   .write_cycle = faults_write_cycle,
                                   .write_finding = faults_write_finding},
                         .rules = *rules,
                         .optimiser = optimiser,
                         .spare = g_ptr_array_new(),
                         .trail = g_string_new(NULL)};
    pthread_mutex_init(&machine->lock, NULL);
    pthread_mutex_init(&machine->ownership.lock, NULL);
    Walker *walker = walker_new(machine);
    g_ptr_array_add(machine->spare, walker);

    sigjmp_buf catcher;
    walker->catcher = &catcher;
    faults_catch_divisions();
    faults_attend(walker);
    if (sigsetjmp(catcher, false) == 0)
        *obstacle = start(machine, walker);
    else
        *obstacle = "the initial state cannot be made";
    faults_attend(NULL);
    return *obstacle ? NULL : machine;
}
