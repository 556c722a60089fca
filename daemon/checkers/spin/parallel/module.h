/* Compiled copies of a model in the current folder. pan keeps everything in globals, so each thread
 * loads a copy of its own. */
#pragma once

#include "checkers/spin/parallel/assets/binding.h"

#include <glib.h>
#include <stdatomic.h>
#include <stdbool.h>

#define MODULE_QUICK "model.so"
#define MODULE_OPTIMISED "optimised.so"

/* The search's part of `binding` must be filled. A copy is never unloaded. */
bool module_load(const char *file, Binding *binding);
/* Whether a state of one means the same to the other. */
bool module_agrees(const Binding *a, const Binding *b);

/* Makes MODULE_OPTIMISED while the search runs on the quick one. If that fails or takes for ever,
 * the search is merely slower. */
typedef struct {
    char **command; /* or NULL */
    gint64 address_bytes;
    atomic_bool done;
} Optimiser;

/* It waits a moment first, which a brief search does not outlast. */
void optimiser_start(Optimiser *optimiser);
