/* pan keeps the offsets of processes and channels beside the state. They follow from it: after the
 * globals and their channels comes each process, and after it the channels that it made. */
#include "checkers/spin/parallel/machine.h"

#define PROCESS_COUNT 0 /* offsets in pan's State */
#define QUEUE_COUNT 1
#define MOST_QUEUES 255

static size_t align(size_t size, uint8_t *gap)
{
    *gap = -size % sizeof(long);
    return size + *gap;
}

static size_t place_queues(const Binding *model, size_t size, unsigned first, unsigned end)
{
    for (unsigned queue = first; queue < end; queue++) {
        size = model->queue_offsets[queue] = align(size, &model->queue_gaps[queue]);
        size += model->queue_sizes[model->state[size + model->queue_type_offset]];
    }
    return size;
}

void layout_derive(Walker *walker)
{
    const Binding *model = &walker->model;
    const Machine *machine = walker->machine;
    unsigned queues = machine->global_queues;
    size_t size = place_queues(model, model->globals_size, 0, queues);
    walker->count = model->state[PROCESS_COUNT];
    for (int slot = 0; slot < walker->count; slot++) {
        size = model->process_offsets[slot] = align(size, &model->process_gaps[slot]);
        walker->processes[slot] = model->state + size;
        unsigned type = walker->types[slot] = chart_type_of(&walker->chart, model->state + size);
        unsigned own = atomic_load_explicit(&machine->queues_of[type], memory_order_relaxed);
        size = place_queues(model, size + model->process_sizes[type], queues, queues + own);
        queues += own;
    }
    /* What is gone reads as zeros, whichever states came before. */
    for (int slot = walker->count; slot < MACHINE_MOST_SLOTS - 1 && model->process_offsets[slot];)
        model->process_offsets[slot++] = 0;
    for (int nowhere = model->capacity;
         queues < MOST_QUEUES && model->queue_offsets[queues] != nowhere;)
        model->queue_offsets[queues++] = nowhere;
    *model->size = size;
    walker->span = MAX(walker->span, SPACE_BLOCKS(size));
    walker->layouts++;
    if (walker->count > SPACE_MOST_PROCESSES && machine->rules.question.fair)
        faults_obstruct(walker, "too many processes for fairness");
}

uint64_t layout_note_change(Walker *walker)
{
    const Binding *model = &walker->model;
    unsigned queue = model->state[QUEUE_COUNT];
    uint64_t started = 0;
    for (int slot = model->state[PROCESS_COUNT] - 1; slot >= walker->count; slot--) {
        const uint8_t *process = model->state + model->process_offsets[slot];
        unsigned end = queue;
        while (queue > 0 && model->queue_offsets[queue - 1] > model->process_offsets[slot])
            queue--;
        atomic_int *known = &walker->machine->queues_of[chart_type_of(&walker->chart, process)];
        if (atomic_load_explicit(known, memory_order_relaxed) != (int)(end - queue))
            *known = end - queue;
        walker->arrived[chart_index_of(&walker->chart, process)] = true;
        started |= slot_bit(slot);
    }
    if (!walker->machine->space.initial)
        walker->machine->global_queues = queue;
    layout_derive(walker);
    return started;
}
