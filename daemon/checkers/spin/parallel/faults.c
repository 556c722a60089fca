#include "checkers/spin/parallel/machine.h"

#include <signal.h>

#define BAD_INDEX "assertion violated - invalid array index"

static _Thread_local Walker *attended;

void faults_attend(Walker *walker)
{
    attended = walker;
}

static void write_move(Machine *machine, Move move)
{
    bool claimed = machine_is_claimed(machine);
    g_string_append_printf(machine->trail, "%" G_GINT64_FORMAT ":%d:%d\n", ++machine->length,
                           move.slot - (machine->tables.has_claim && !claimed),
                           move.option->id - (claimed && !move.slot ? machine->claim_shift : 0));
}

void faults_rehearse(Walker *walker)
{
    walker->rehearsing = true;
}

void faults_write_step(Walker *walker)
{
    const ClaimMove *claim = &walker->claim_moves[walker->claim_move];
    for (unsigned i = 0; walker->claim_move < walker->claim_move_count && i < claim->count; i++)
        write_move(walker->machine, (Move){claim->steps[i], 0});
    for (unsigned i = 0; i < walker->depth; i++)
        write_move(walker->machine, walker->moves[i]);
}

void faults_write_cycle(Walker *walker)
{
    g_string_append(walker->machine->trail, "-1:-1:-1\n");
}

static void ignore(G_GNUC_UNUSED void *visitor, G_GNUC_UNUSED const Successor *successor)
{
}

void faults_write_finding(Walker *walker, const uint8_t *state, size_t size)
{
    walker->machine->finding = moves_expand(walker, state, size, ignore, NULL).finding;
    walker->writing = true;
    moves_expand(walker, state, size, ignore, NULL);
    walker->writing = false;
}

void faults_note(Walker *walker, Finding finding, const char *message, const char *detail)
{
    Machine *machine = walker->machine;
    if (finding != FINDING_OBSTACLE && machine->rules.exhausts)
        return;
    walker->labels.finding = MAX(walker->labels.finding, finding);
    if (!walker->writing || finding != machine->finding || machine->message)
        return;
    machine->message = g_strconcat(message, detail, NULL);
    faults_write_step(walker);
    if (walker->attempted.option)
        write_move(machine, walker->attempted);
}

void faults_obstruct(Walker *walker, const char *reason)
{
    faults_note(walker, FINDING_OBSTACLE, PARALLEL_OBSTACLE, reason);
    siglongjmp(*walker->catcher, 1);
}

static Finding weigh(const Machine *machine, const char *message)
{
    if (strcmp(message, BAD_INDEX) == 0)
        return machine->rules.question.safety ? FINDING_VIOLATION : FINDING_ERROR;
    bool out_of_room = strcmp(message, "aborting") == 0 || g_str_has_prefix(message, "VECTORSZ") ||
                       strcmp(message, "too many processes") == 0 ||
                       strcmp(message, "too many queues") == 0;
    return out_of_room ? FINDING_OBSTACLE : FINDING_ERROR;
}

G_NORETURN static void fail_with(Walker *walker, const char *message, const char *detail)
{
    /* A fault in a `provided` clause belongs to no step. */
    if (walker->careful && !walker->attempted.option)
        faults_obstruct(walker, message);
    if (walker->careful)
        faults_note(walker, weigh(walker->machine, message), message, detail);
    siglongjmp(*walker->catcher, 1);
}

static void fail(void *walker, const char *message)
{
    fail_with(walker, message, "");
}

/* A module with one question to answer has no assertion that does not count. */
static void assertion_failed(void *data, const char *condition, int slot)
{
    Walker *walker = data;
    const Question *question = &walker->machine->rules.question;
    if (question->safety || !question->part || slot < walker->base)
        faults_note(walker, FINDING_VIOLATION, "assertion violated ", condition);
}

static int uses_channel(void *data, int channel, int role, int slot)
{
    const Walker *walker = data;
    return !walker->chart.has_transfers ||
           ownership_note_use(&walker->machine->ownership, channel, role, slot);
}

void faults_bind(Walker *walker, Binding *binding)
{
    *binding =
        (Binding){walker, fail, assertion_failed, uses_channel, .tables = &walker->machine->tables};
}

/* The signal comes from the model's own arithmetic, so nothing is interrupted half way. */
static void on_division(int number)
{
    if (attended)
        fail_with(attended, "division by zero in ",
                  attended->attempted.option ? attended->attempted.option->text : "");
    signal(number, SIG_DFL);
}

void faults_catch_divisions(void)
{
    /* A division that the optimiser guards ends in a trap instruction. */
    struct sigaction action = {.sa_handler = on_division, .sa_flags = SA_NODEFER};
    sigaction(SIGFPE, &action, NULL);
    sigaction(SIGILL, &action, NULL);
    sigaction(SIGTRAP, &action, NULL);
}

static bool takes_or_fails(Walker *walker, const BoundOption *option, int slot, int flags)
{
    sigjmp_buf catcher, *outer = walker->catcher;
    walker->catcher = &catcher;
    walker->attempted = (Move){option, slot};
    volatile bool taken = true;
    if (sigsetjmp(catcher, false) == 0) {
        taken = walker->model.step(option, option + 1, slot, walker->processes[slot], flags);
    } else {
        walker->dead_end = true;
        walker->span = MAX(walker->span, MIN(SPACE_BLOCKS(*walker->model.size),
                                             walker->machine->space.largest_size));
        walker->layouts++;
    }
    walker->attempted.option = NULL;
    walker->catcher = outer;
    return taken;
}

const BoundOption *faults_step_carefully(Walker *walker, const BoundOption *option,
                                         const BoundOption *end, int slot, int flags)
{
    for (; option < end; option++)
        if (takes_or_fails(walker, option, slot, flags))
            return option;
    return NULL;
}
