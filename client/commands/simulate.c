/* spinctl simulate */
#include "commands/outcome.h"
#include "report/run_json.h"
#include "report/text/chart_text.h"
#include "report/text/steps_text.h"
#include "simulate/dialogue.h"
#include "simulate/simulation_text.h"
#include "submit/collect.h"
#include "submit/left_out.h"
#include "submit/run_settings.h"

#define INDENT "  "
#define DEFAULT_STEPS 1000
#define MOST_DEFAULT_SEED 1000000
#define UNSET G_MININT64

typedef struct {
    gint64 seed, steps, at;
    gboolean interactive, only_output;
    RunSettings settings;
} Options;

static bool open_file(Cli *cli, const Options *options, Simulation *simulation, GError **error)
{
    g_autoptr(cJSON) head = cJSON_CreateObject();
    if (options->at != UNSET)
        return fault(error, FAULT_INPUT, "--at needs a counterexample: give RUN and TASK/TEST");
    if (g_file_test(cli->args[0], G_FILE_TEST_IS_DIR))
        return fault(error, FAULT_INPUT, "%s is a folder; name one model in it", cli->args[0]);
    g_autoptr(GPtrArray) left_out = left_out_list_new();
    g_autoptr(GPtrArray) tasks =
        run_settings_write(&options->settings, head, error)
            ? collect_run((const char *const *)cli->args, false, left_out, error)
            : NULL;
    if (!tasks)
        return false;
    if (!tasks->len)
        return fault(error, FAULT_INPUT, "%s is no Promela model", cli->args[0]);
    const Bundle *bundle = ((const Task *)tasks->pdata[0])->bundle;
    simulation->spec = cJSON_Duplicate(bundle->spec, true);
    simulation->files = g_tree_ref(bundle->files);
    simulation->options = cJSON_DetachItemFromObject(head, "options");
    return true;
}

/* Gives its route. The model is the one that was checked, whatever has become of the file. */
static char *open_counterexample(Cli *cli, const Options *options, Simulation *simulation,
                                 GError **error)
{
    g_autoptr(RunView) view = outcome_open(cli, cli->args[0], error);
    if (!view || !run_view_load_one(view, cli->args[1], error) ||
        !run_view_load_evidence(view, NULL, error))
        return NULL;
    g_autoptr(cJSON) result = run_json_result(view, json_first(view->results), true);
    g_autoptr(Steps) steps = steps_read(json_get(result, "evidence"));
    const char *route = steps ? json_text(steps->json, "route") : NULL;
    if (!steps)
        fault(error, FAULT_INPUT, "%s has no counterexample: %s", cli->args[1],
              json_text_or_empty(result, "detail"));
    else if (!route)
        fault(error, FAULT_INPUT,
              "only a Promela counterexample that is kept whole can be simulated; if %s is one, "
              "check it again with `spinctl rerun`",
              cli->args[1]);
    else if (options->at != UNSET && options->at > steps->count)
        fault(error, FAULT_INPUT, "the counterexample has only %" G_GINT64_FORMAT " steps",
              steps->count);
    else if (options->settings.defines)
        fault(error, FAULT_INPUT, "a counterexample keeps the macros of its run; leave out -D");
    else
        simulation->files = run_view_files(view, json_first(view->tasks), error);
    if (!simulation->files)
        return NULL;
    simulation->spec = cJSON_CreateObject();
    simulation->options = cJSON_CreateObject();
    json_set_copy(simulation->spec, "entry", json_get(steps->json, "model"));
    json_set_copy(simulation->options, "defines", json_get(steps->json, "defines"));
    return g_strdup(route);
}

static void print_json(const Cli *cli, const Simulation *simulation)
{
    g_autoptr(cJSON) json = cJSON_Duplicate(simulation->verdict, true);
    json_set_number(json, "seed", simulation->seed);
    json_set_copy(json, "evidence", simulation->run);
    json_set_copy(json, "choices", simulation_choices(simulation));
    json_set_copy(json, "blocked", json_get(simulation->reply->head, "blocked"));
    cli_print_json(cli, json);
}

static void print_run(const Simulation *simulation)
{
    g_auto(Page) page = page_for_stdout(), output = page_for_stdout();
    const Steps *steps = simulation->steps;
    simulation_text_warnings(&page, simulation);
    if (steps) {
        steps_text(&page, steps, INDENT, 0, true);
        chart_text(&page, steps, INDENT, 0);
        page_end_line(&page);
    }
    if (simulation_text_output(&output, simulation, INDENT)) {
        page_line(&page, BOLD, "output:");
        page_end_line(&output);
    }
    page_print(&page);
    page_print(&output);
    bool goes_on = json_first(simulation_choices(simulation));
    if (!goes_on)
        simulation_text_ending(&page, simulation);
    if (steps)
        page_line(&page, goes_on ? BOLD : DIM,
                  "%s%" G_GINT64_FORMAT " step%s, with --seed %" G_GINT64_FORMAT "%s",
                  goes_on ? "stopped after " : "", steps_number(steps, steps->count - 1),
                  steps->count == 1 ? "" : "s", simulation->seed,
                  goes_on ? "; --steps lets it go further" : "");
    page_print(&page);
}

static void print_output(const Simulation *simulation)
{
    g_auto(Page) page = page_for_stdout();
    simulation_text_output(&page, simulation, "");
    page_print(&page);
    if (simulation->steps && simulation->steps->omitted)
        terminal_complain("the output of the first %" G_GINT64_FORMAT " steps is left out",
                          simulation->steps->omitted);
    if (simulation_status(simulation) != EXIT_ALL_PASS)
        terminal_complain("%s", json_text_or_empty(simulation->verdict, "detail"));
    else if (json_first(simulation_choices(simulation)))
        terminal_complain("stopped before the end; --steps lets it go further");
}

static bool check_options(const Cli *cli, const Options *options, GError **error)
{
    if ((options->seed != UNSET && (options->seed < 0 || options->seed > G_MAXUINT32)) ||
        (options->at != UNSET && options->at < 0))
        return fault(error, FAULT_INPUT, "--seed and --at take a number from 0 to %u", G_MAXUINT32);
    return options->interactive + options->only_output + !!cli->json < 2 ||
           fault(error, FAULT_INPUT, "give only one of -i, --output and --json");
}

static int run_simulation(Cli *cli, Options *options, GError **error)
{
    g_auto(Simulation) simulation = {
        cli_client(cli),
        .seed = options->seed != UNSET ? options->seed : g_random_int_range(1, MOST_DEFAULT_SEED)};
    g_autofree char *route =
        cli->count == 2 ? open_counterexample(cli, options, &simulation, error) : NULL;
    gint64 steps = options->steps != UNSET ? options->steps
                   : options->interactive  ? 0
                                           : DEFAULT_STEPS;
    if (!(cli->count == 2 ? route != NULL : open_file(cli, options, &simulation, error)) ||
        !simulation_go(&simulation, route, options->at != UNSET ? options->at : -1, steps, error))
        return EXIT_TROUBLE;
    if (cli->json)
        print_json(cli, &simulation);
    else if (options->only_output)
        print_output(&simulation);
    else if (!options->interactive || !simulation.steps)
        print_run(&simulation);
    else if (!dialogue_run(&simulation, error))
        return EXIT_TROUBLE;
    return simulation_status(&simulation);
}

static int simulate(Cli *cli, GError **error)
{
    Options options = {UNSET, UNSET, UNSET, .settings = RUN_SETTINGS_INIT};
    const GOptionEntry entries[] = {
        {"interactive", 'i', 0, G_OPTION_ARG_NONE, &options.interactive, "Choose each step", NULL},
        {"seed", 0, 0, G_OPTION_ARG_INT64, &options.seed, "The same seed gives the same run", "N"},
        {"steps", 0, 0, G_OPTION_ARG_INT64, &options.steps,
         "Take at most so many random steps (1000; with -i, 0)", "N"},
        {"at", 0, 0, G_OPTION_ARG_INT64, &options.at,
         "Start after this step of the counterexample (its last)", "STEP"},
        {"output", 0, 0, G_OPTION_ARG_NONE, &options.only_output, "Show only what the model prints",
         NULL},
        {"define", 'D', 0, G_OPTION_ARG_STRING_ARRAY, &options.settings.defines,
         "Set a macro, as for `run`", "NAME[=VALUE]"},
        G_OPTION_ENTRY_NULL,
    };
    int status = cli_parse(cli, entries, 1, 2, error) && check_options(cli, &options, error)
                     ? run_simulation(cli, &options, error)
                     : EXIT_TROUBLE;
    run_settings_clear(&options.settings);
    return status;
}

const Command command_simulate = {
    "simulate",
    "FILE | RUN TASK/TEST",
    "Show one run of a Promela model, chosen at random or step by step\n"
    "With RUN and TASK/TEST it goes on from a step of that counterexample. It makes no run.\n"
    "Exit status: 0 nothing went wrong in it; 1 a violation or a deadlock; 2 an error, or misuse.",
    "  spinctl simulate hello.pml\n"
    "  spinctl simulate -i lock.pml\n"
    "  spinctl simulate -i last lock/safety --at 7\n",
    simulate,
};
