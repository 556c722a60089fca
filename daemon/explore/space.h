/* All that a search knows of a model: a first state, the successors of each, and their labels.
 *
 * A state is a string of bytes that goes on with zeros for ever. A cycle is a violation if it has
 * an accepting state and, under fairness, each process moves in it or is somewhere unable to. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Every buffer for a state can be read in blocks of this size. */
#define SPACE_BLOCK 32
#define SPACE_BLOCKS(bytes) (((bytes) + SPACE_BLOCK - 1) / SPACE_BLOCK * SPACE_BLOCK)
/* A set of processes has a bit for each; the last bit is the search's own. */
#define SPACE_MOST_PROCESSES 63

/* Each outweighs those before it. */
typedef enum {
    FINDING_NONE,
    FINDING_ERROR, /* a step cannot be taken; the search goes on, for a violation counts more */
    FINDING_VIOLATION,
    FINDING_OBSTACLE, /* the successors are not all known, so there can be no verdict */
} Finding;

typedef struct {
    uint64_t able; /* the processes that can move */
    bool accepting;
    Finding finding;
} Labels;

typedef struct {
    const uint8_t *state;
    size_t size;     /* whole blocks, and no fewer than the state that it follows has */
    uint64_t movers; /* the processes that took part in the step */
    bool cyclic;     /* the step may be part of a violating cycle */
} Successor;

typedef void SpaceVisit(void *visitor, const Successor *successor);

/* One thread's copy of the model. */
typedef struct Walker Walker;

typedef struct Space Space;
struct Space {
    const uint8_t *initial;
    size_t initial_size, largest_size; /* whole blocks */
    bool cycles, fair;

    /* NULL if there can be no more. */
    Walker *(*open)(Space *space);
    void (*close)(Walker *walker);
    /* The same state has the same successors, in the same order, for every walker. */
    Labels (*expand)(Walker *walker, const uint8_t *state, size_t size, SpaceVisit *visit,
                     void *visitor);

    /* After the first, these write the counterexample down: the step to the successor that is being
     * visited, the start of the cycle, and the finding of the last state. */
    void (*rehearse)(Walker *walker);
    void (*write_step)(Walker *walker);
    void (*write_cycle)(Walker *walker);
    void (*write_finding)(Walker *walker, const uint8_t *state, size_t size);
};

/* What a step leaves undone of a violating cycle's duties. The steps of a cycle must owe nothing
 * in common. */
#define OWED_ACCEPTANCE (UINT64_C(1) << SPACE_MOST_PROCESSES)
#define OWED_ALL UINT64_MAX

static inline uint64_t space_owed(uint64_t able, uint64_t movers, bool accepting)
{
    return (able & ~movers) | (accepting ? 0 : OWED_ACCEPTANCE);
}
