/* A region reserves addresses for the whole allowance, which costs nothing until they are used. */
#include "explore/region.h"

#include <glib.h>
#include <stdint.h>
#include <sys/mman.h>

#define HUGE_PAGE ((size_t)2 << 20)
#define SMALL_STEP ((size_t)64 << 10)

static size_t round_up(size_t size, size_t unit)
{
    return (size + unit - 1) / unit * unit;
}

static size_t reach(const Region *region)
{
    return round_up(region->allowance->limit, HUGE_PAGE);
}

static bool reserve(Region *region, size_t first_size)
{
    size_t size = reach(region);
    char *start = mmap(NULL, size + HUGE_PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return false;
    size_t before = round_up((uintptr_t)start, HUGE_PAGE) - (uintptr_t)start;
    if (before)
        munmap(start, before);
    munmap(start + before + size, HUGE_PAGE - before);
    region->base = start + before;
    /* A small search should not pay for clearing a huge page. */
    size_t plain = first_size < HUGE_PAGE ? HUGE_PAGE : 0;
    madvise(start + before + plain, size - plain, MADV_HUGEPAGE);
    return true;
}

bool region_grow(Region *region, size_t size)
{
    Allowance *allowance = region->allowance;
    size = round_up(size, size > HUGE_PAGE ? HUGE_PAGE : SMALL_STEP);
    size_t more = size - region->size;
    if (atomic_fetch_add(&allowance->used, more) + more > allowance->limit ||
        (!region->base && !reserve(region, size)) ||
        mprotect((char *)region->base + region->size, more, PROT_READ | PROT_WRITE) != 0) {
        allowance->used -= more;
        return false;
    }
    region->size = size;
    return true;
}

void region_release(Region *region)
{
    if (region->base)
        munmap(region->base, reach(region));
    region->allowance->used -= region->size;
    region->base = NULL;
    region->size = 0;
}
