/* The control flow of a model's processes, laid out for fast steps. A place is a state of one
 * proctype, and the first word of a process says at which it stands. */
#pragma once

#include "checkers/spin/parallel/assets/binding.h"

#include "checkers/spin/parallel/program.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define CHART_PID_BITS 8

/* What a case of pan.m does, as BoundOption.traits. */
enum {
    OPTION_SENDS = 1,
    OPTION_RECEIVES = 2, /* it may complete a rendezvous */
    OPTION_WRITES = 4,
    OPTION_READS_TIMEOUT = 8,
    OPTION_PRIVATE = 16,
    OPTION_ELSE = 32,
    OPTION_TRANSFER = 256, /* private, but for one plain send or receive */
    OPTION_USES_CHANNELS = 512,
    OPTION_WAKES = 1024,   /* it may make a channel ready for an eager place */
    OPTION_TO_EAGER = 64,  /* it leads to an eager place */
    OPTION_INVOLVED = 128, /* more may follow from it than that its process has a new place */
};

enum {
    PLACE_UNFINISHED = 1, /* a process that waits here for ever is deadlocked */
    PLACE_ACCEPTS = 2,
    PLACE_PROGRESSES = 4,
    PLACE_WATCHED = 8, /* by a remote reference */
    PLACE_RECEIVES = 16,
    PLACE_EAGER = 32,      /* see reduction.h */
    PLACE_LOOPS = 64,      /* each cycle of eager places has one of these */
    PLACE_TRANSFERS = 128, /* it is eager only while its channels are ready */
};

typedef struct {
    BoundOption *first;
    uint16_t count, traits;
    uint32_t cycle; /* of a claim: 0, or the same number for all places on its accepting cycles */
} Place;

typedef struct {
    const BoundTables *tables;
    Place *places;
    BoundOption *options;
    unsigned type_count, type_bits, place_mask;
    bool accepts_outside_claim;
    bool fickle_channels; /* which one a receive names may depend on the pending rendezvous */
    bool has_transfers;   /* some place has PLACE_TRANSFERS */
    const char *obstacle; /* why the search cannot take this model; or NULL */
} Chart;

/* `moves` is the text of pan.m. `private_lines` has a LineKind for each line of the model. */
void chart_init(Chart *chart, const Binding *binding, const char *moves, const char *private_lines);
unsigned chart_state_count(const Chart *chart, unsigned type);

static inline Place *chart_place(const Chart *chart, unsigned type, unsigned state)
{
    return &chart->places[state << chart->type_bits | type];
}

static inline unsigned chart_index_of(const Chart *chart, const uint8_t *process)
{
    uint32_t word;
    memcpy(&word, process, sizeof word);
    return word >> CHART_PID_BITS & chart->place_mask;
}

static inline unsigned chart_type_of(const Chart *chart, const uint8_t *process)
{
    return chart_index_of(chart, process) & ((1U << chart->type_bits) - 1);
}

static inline void chart_put(const Chart *chart, uint8_t *process, unsigned index)
{
    uint32_t word;
    memcpy(&word, process, sizeof word);
    word = (word & ~(chart->place_mask << CHART_PID_BITS)) | index << CHART_PID_BITS;
    memcpy(process, &word, sizeof word);
}

#define place_each_option(option, place)                                                           \
    for (BoundOption * (option) = (place)->first; (option) < (place)->first + (place)->count;      \
         (option)++)
