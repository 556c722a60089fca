/* The C that SPIN writes, and what a pan that steps prints. */
#include "targets.h"

#include "checkers/promela/evidence/state.h"
#include "checkers/promela/evidence/transitions.h"
#include "checkers/promela/search/pan_patch.h"
#include "checkers/promela/simulation/stepping.h"
#include "checkers/spin/parallel/chart.h"
#include "class_samples.h"
#include "spind/text.h"

#define STATES 8

static void describe(G_GNUC_UNUSED int type, BoundProctype *proctype)
{
    static const unsigned char NONE[STATES];
    static const short LINES[STATES] = {0, 1, 2, 3, 4, 5, 6, 9};
    *proctype = (BoundProctype){false, STATES, NONE, NONE, NONE, NONE, LINES, NULL};
}

static int option_of(int type, int state, int index, BoundOption *option)
{
    *option = (BoundOption){.forw = type * STATES + state + index, .st = (state + 1) % STATES};
    return index < 2;
}

static void chart(const char *moves, const char *private_lines)
{
    BoundTables tables = {.type_mask = 3 << CHART_PID_BITS,
                          .state_mask = (STATES - 1) << (CHART_PID_BITS + 2),
                          .describe = describe,
                          .option = option_of};
    Chart made;
    chart_init(&made, &(Binding){.tables = &tables, .type_count = 2}, moves, private_lines);
    g_assert_cmpuint(chart_place(&made, 1, STATES - 1)->count, ==, 2);
    g_free(made.places);
    g_free(made.options);
}

/* pan.m, pan.t, pan.c, pan.h, the kind of each line of the model, and the steps. */
void fuzz_generated(GBytes *input)
{
    chart(fuzz_part(input, 0), fuzz_part(input, 4));

    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Files) files = fuzz_files(input, WORDS("pan.m", "pan.t", "pan.c", "pan.h"));
    g_assert_true(files_write(files, scratch, NULL));
    Job job = {.folder = scratch};
    g_autoptr(GArray) lines = transition_lines(&job);
    pan_patch_always(&job, NULL);

    g_autofree char *steps = g_strdup(fuzz_part(input, 5));
    g_auto(Walk) walk = walk_read(steps, lines);
    g_assert_cmpint(walk.holder, <, STATE_MAX_PROCESSES);
}
