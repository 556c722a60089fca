/* spinctl run, spinctl submit */
#include "commands/outcome.h"
#include "commands/replay.h"
#include "daemon/submission.h"
#include "interrupt.h"
#include "spind/formats.h"
#include "submit/collect.h"
#include "submit/left_out.h"
#include "submit/run_settings.h"
#include "terminal.h"

#include <stdio.h>
#include <string.h>

#define DEFAULT_FOLDER "tasks"
#define MOST_COMPLAINTS 20

typedef struct {
    RunSettings settings;
    char **folders;
    char *replay;
    gboolean recursive;
} Options;

static void options_clear(Options *options)
{
    run_settings_clear(&options->settings);
    g_strfreev(options->folders);
    g_free(options->replay);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

static bool parse(Cli *cli, Options *options, GError **error)
{
    const GOptionEntry entries[] = {
        {"test", 0, 0, G_OPTION_ARG_STRING, &options->settings.test,
         "Only tests whose TASK/TEST matches", "GLOB"},
        {"recursive", 'r', 0, G_OPTION_ARG_NONE, &options->recursive, "Include subfolders", NULL},
        {"define", 'D', 0, G_OPTION_ARG_STRING_ARRAY, &options->settings.defines,
         "Set a macro or constant; N=2,3,4 checks each", "NAME[=VALUE]"},
        {"fair", 0, 0, G_OPTION_ARG_NONE, &options->settings.fair,
         "Count only weakly fair runs of Promela models", NULL},
        RUN_SETTINGS_OPTIONS(&options->settings),
        {"tasks", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->folders, "The same as a PATH",
         "PATH"},
        {"replay", 0, 0, G_OPTION_ARG_FILENAME, &options->replay,
         "Check nothing; replay a test folder from `export`", "DIR"},
        G_OPTION_ENTRY_NULL,
    };
    return cli_parse(cli, entries, 0, CLI_ANY_NUMBER, error);
}

static char **paths_of(const Cli *cli, const Options *options)
{
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    if (cli->args)
        g_strv_builder_addv(paths, (const char **)cli->args);
    if (options->folders)
        g_strv_builder_addv(paths, (const char **)options->folders);
    if (!cli->args && !options->folders)
        g_strv_builder_add(paths, DEFAULT_FOLDER);
    return g_strv_builder_end(paths);
}

/* Only a worker knows a task's tests, but the pattern's literal start can rule the task out. */
static bool may_match(const char *glob, const char *task)
{
    g_autofree char *start = g_strconcat(task, "/", NULL);
    return !glob || strncmp(glob, start, MIN(strcspn(glob, "*?["), strlen(start))) == 0;
}

static bool add_tasks(Submission *submission, const Cli *cli, const Options *options,
                      GError **error)
{
    g_auto(GStrv) paths = paths_of(cli, options);
    g_autoptr(GPtrArray) left_out = left_out_list_new();
    g_autoptr(GPtrArray) tasks =
        collect_run((const char *const *)paths, options->recursive, left_out, error);
    if (!tasks)
        return false;
    bool any = false;
    for (guint i = 0; i < tasks->len; i++) {
        const Task *task = tasks->pdata[i];
        if (may_match(options->settings.test, task->name)) {
            if (!any && left_out->len > 0)
                json_set(task->bundle->spec, "left_out", left_out_json(left_out));
            submission_add(submission, task->name, task->bundle->spec, task->bundle->files);
            any = true;
        }
    }
    if (tasks->len > 0)
        return any || fault(error, FAULT_INPUT, "nothing to check: no TASK/TEST matches \"%s\"",
                            options->settings.test);
    for (guint i = 0; i < MIN(left_out->len, MOST_COMPLAINTS); i++) {
        const LeftOut *entry = left_out->pdata[i];
        terminal_complain("left out %s: %s", entry->file, entry->reason);
    }
    g_autofree char *known = format_extensions();
    return fault(error, FAULT_INPUT, "nothing to check: no task file (%s) in %s%s", known, paths[0],
                 options->recursive ? "" : "; -r includes subfolders");
}

static Submission *prepare(const Cli *cli, const Options *options, GError **error)
{
    if (options->replay) {
        fault(error, FAULT_INPUT, "--replay checks nothing: use `spinctl run --replay DIR` alone");
        return NULL;
    }
    g_autoptr(Submission) submission = submission_new("submit");
    bool ready = run_settings_write(&options->settings, submission_head(submission), error) &&
                 add_tasks(submission, cli, options, error);
    return ready ? g_steal_pointer(&submission) : NULL;
}

static int run(Cli *cli, GError **error)
{
    g_auto(Options) options = {.settings = RUN_SETTINGS_INIT};
    if (!parse(cli, &options, error))
        return EXIT_TROUBLE;
    if (options.replay && !cli->args)
        return replay_folder(cli, options.replay, error);
    g_autoptr(Submission) submission = prepare(cli, &options, error);
    if (!submission)
        return EXIT_TROUBLE;
    interrupt_catch();
    g_autoptr(Message) reply = submission_send(submission, cli_client(cli), error);
    return reply ? outcome_await(cli, json_get(reply->head, "run"), FOLLOW_OR_CANCEL, error)
                 : EXIT_TROUBLE;
}

static int submit(Cli *cli, GError **error)
{
    g_auto(Options) options = {.settings = RUN_SETTINGS_INIT};
    g_autoptr(Submission) submission =
        parse(cli, &options, error) ? prepare(cli, &options, error) : NULL;
    g_autoptr(Message) reply =
        submission ? submission_send(submission, cli_client(cli), error) : NULL;
    if (reply && !cli_print_json(cli, reply->head))
        printf("%" G_GINT64_FORMAT "\n", json_int(reply->head, "run", 0));
    return EXIT_SUCCESS;
}

const Command command_run = {
    "run",
    "[PATH...]",
    "Check task files or folders, and print the results\n"
    "Without a PATH it checks ./" DEFAULT_FOLDER ". Ctrl-C cancels the run.\n"
    "Exit status: 0 all PASS; 1 some FAIL; 2 some ERROR, nothing to check, or misuse.",
    "  spinctl run tasks\n"
    "  spinctl run lab --test '3.1*/periodic*'\n"
    "  spinctl run --direct answer.json\n"
    "  spinctl run lock.pml --timeout 300\n"
    "  spinctl run lock.pml -D N=2,3,4 --fair\n",
    run,
};

const Command command_submit = {
    "submit",
    "[PATH...]",
    "Queue a run and print its number once it is safely stored",
    "  run=$(spinctl submit -r models --label nightly) && spinctl wait \"$run\"\n",
    submit,
};
