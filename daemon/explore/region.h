/* Arrays that grow in place, on huge pages, and share one limit on their memory. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    size_t limit;
    atomic_size_t used;
} Allowance;

typedef struct {
    Allowance *allowance;
    void *base; /* never moves once it is set; new bytes are zero */
    size_t size;
} Region;

#define REGION(allowance) ((Region){allowance, NULL, 0})

bool region_grow(Region *region, size_t size);

/* Makes the first `size` bytes usable, unless the allowance is spent. One thread at a time. */
static inline bool region_cover(Region *region, size_t size)
{
    return size <= region->size || region_grow(region, size);
}

/* Gives the memory back. The region can be used again. */
void region_release(Region *region);
