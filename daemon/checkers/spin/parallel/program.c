#include "checkers/spin/parallel/program.h"

#include "checkers/spin/parallel/machine.h"
#include "checkers/spin/verifier.h"
#include "explore/explore.h"
#include "explore/team.h"
#include "worker/gauge.h"

#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>

/* The remaining questions are then likely to be as hard. */
#define MOST_UNFINISHED 2

typedef struct {
    char **questions;
    gboolean hunts, gauged, exhausts;
    int threads, grain, memory_mb, compiler_mb;
    gint64 most_states, most_depth;
    char **optimiser;
} Options;

static Pulse own_pulse, *pulse = &own_pulse;

static void on_interrupt(G_GNUC_UNUSED int number)
{
    pulse->stop = true;
}

static bool parse_options(int argc, char **argv, Options *options)
{
    const GOptionEntry entries[] = {
        {"ask", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options->questions, NULL, NULL},
        {"exhaust", 0, 0, G_OPTION_ARG_NONE, &options->exhausts, NULL, NULL},
        {"hunt", 0, 0, G_OPTION_ARG_NONE, &options->hunts, NULL, NULL},
        {"gauge", 0, 0, G_OPTION_ARG_NONE, &options->gauged, NULL, NULL},
        {"threads", 0, 0, G_OPTION_ARG_INT, &options->threads, NULL, NULL},
        {"grain", 0, 0, G_OPTION_ARG_INT, &options->grain, NULL, NULL},
        {"memory", 0, 0, G_OPTION_ARG_INT, &options->memory_mb, NULL, NULL},
        {"compiler-memory", 0, 0, G_OPTION_ARG_INT, &options->compiler_mb, NULL, NULL},
        {"states", 0, 0, G_OPTION_ARG_INT64, &options->most_states, NULL, NULL},
        {"depth", 0, 0, G_OPTION_ARG_INT64, &options->most_depth, NULL, NULL},
        G_OPTION_ENTRY_NULL,
    };
    for (int i = 0; i < argc; i++)
        if (strcmp(argv[i], "--") == 0) {
            options->optimiser = argv + i + 1;
            argc = i;
        }
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_help_enabled(context, false);
    g_option_context_add_main_entries(context, entries, NULL);
    return g_option_context_parse(context, &argc, &argv, NULL) && options->questions &&
           options->threads > 0 && options->memory_mb > 0;
}

char *parallel_trail_name(unsigned question)
{
    return question ? g_strdup_printf(VERIFIER_TRAIL "%u", question) : g_strdup(VERIFIER_TRAIL);
}

static void report_finding(const Machine *machine, const Exploration *exploration, unsigned number)
{
    const char *message = exploration->outcome == EXPLORE_FINDING ? machine->message
                          : machine->tables.seeks_non_progress    ? "non-progress cycle"
                                                                  : "acceptance cycle";
    if (g_str_has_prefix(message, PARALLEL_OBSTACLE)) {
        puts(message);
        return;
    }
    printf("pan:1: %s (at depth %" G_GINT64_FORMAT ")\n", message, machine->length);
    g_autofree char *trail = parallel_trail_name(number);
    unlink(trail);
    if (g_file_set_contents_full(trail, machine->trail->str, machine->trail->len,
                                 G_FILE_SET_CONTENTS_NONE, 0600, NULL))
        puts("pan: wrote " VERIFIER_TRAIL);
    if (exploration->shortest)
        puts(PARALLEL_SHORTEST);
}

static void report(Machine *machine, const Exploration *exploration, unsigned number)
{
    static const char *const WORDS[] = {
        [EXPLORE_FULL] = "pan: out of memory",
        [EXPLORE_STOPPED] = "Interrupted",
        [EXPLORE_TOO_DEEP] = "error: max search depth too small",
        [EXPLORE_FAILED] = (PARALLEL_OBSTACLE "the model does not load"),
    };
    bool found = exploration->outcome == EXPLORE_FINDING || exploration->outcome == EXPLORE_CYCLE;
    if (found)
        report_finding(machine, exploration, number);
    else if (exploration->outcome != EXPLORE_HOLDS)
        puts(WORDS[exploration->outcome]);
    if (pulse->hunting)
        printf("spind: hunted through %" G_GUINT64_FORMAT " more states\n",
               pulse->states - exploration->states);
    printf("State-vector %zu byte, depth reached %" G_GUINT64_FORMAT ", errors: %d\n"
           "%" G_GUINT64_FORMAT " states, stored\n",
           machine->space.initial_size, exploration->depth, found, exploration->states);
    if (exploration->outcome == EXPLORE_HOLDS && machine->rules.question.safety)
        machine_print_unreached(machine);
}

static char *read_input(void)
{
    GString *input = g_string_new(NULL);
    char buffer[4096];
    for (ssize_t size; (size = read(STDIN_FILENO, buffer, sizeof buffer)) > 0;)
        g_string_append_len(input, buffer, size);
    return g_string_free(input, false);
}

static void answer_all(Machine *machine, const Options *options)
{
    ExploreLimits limits = {options->memory_mb * MIB, options->threads, options->most_states,
                            options->most_depth,      options->grain,   options->hunts};
    unsigned unfinished = 0;
    for (unsigned i = 0; options->questions[i] && unfinished < MOST_UNFINISHED; i++) {
        if (!machine_turn_to(machine, question_read(options->questions[i])))
            return;
        printf(PARALLEL_QUESTION "%u\n", i);
        Exploration exploration = machine_explore(machine, &limits, pulse);
        report(machine, &exploration, i);
        fflush(stdout);
        unfinished += exploration.outcome > EXPLORE_CYCLE;
    }
}

static void *search(void *data)
{
    const Options *options = data;
    static Optimiser optimiser;
    optimiser = (Optimiser){options->optimiser, options->compiler_mb * MIB, false};
    optimiser_start(&optimiser);
    MachineRules rules = {question_read(*options->questions), read_input(), options->exhausts};
    const char *obstacle;
    Machine *machine = machine_new(&rules, &optimiser, &obstacle);
    if (machine)
        answer_all(machine, options);
    else
        printf(PARALLEL_OBSTACLE "%s\n", obstacle);
    /* Modules cannot be unloaded, and the compiler may still be running. */
    fflush(stdout);
    _exit(EXIT_SUCCESS);
}

int parallel_main(int argc, char **argv)
{
    Options options = {0};
    pthread_t thread;
    prctl(PR_SET_NAME, "spind-search");
    if (!parse_options(argc, argv, &options))
        return EXIT_FAILURE;
    own_pulse.cores = options.threads;
    Gauge *gauge = options.gauged ? gauge_map(PROCESS_GAUGE_FD) : NULL;
    if (gauge)
        pulse = &gauge->pulse;
    signal(SIGINT, on_interrupt);
    if (team_start(&thread, search, &options))
        pthread_join(thread, NULL);
    return EXIT_FAILURE;
}
