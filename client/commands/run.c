/* spinctl run, spinctl submit */
#include "commands/outcome.h"
#include "commands/replay.h"
#include "commands/report.h"
#include "daemon/submission.h"
#include "interrupt.h"
#include "spind/formats.h"
#include "submit/collect.h"
#include "submit/folder.h"
#include "submit/left_out.h"
#include "submit/run_settings.h"
#include "submit/run_tasks.h"
#include "submit/watcher.h"
#include "terminal.h"

#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_FOLDER "tasks"
#define MOST_COMPLAINTS 20
#define INTERRUPT_CHECK_MS 1000 /* for a Ctrl-C that comes just before a wait begins */

typedef struct {
    RunSettings settings;
    char **folders, **reports;
    char *replay;
    gboolean recursive, watch;
} Options;

static void options_clear(Options *options)
{
    run_settings_clear(&options->settings);
    g_strfreev(options->folders);
    g_strfreev(options->reports);
    g_free(options->replay);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

static bool parse(Cli *cli, Options *options, bool waits, GError **error)
{
    enum { ONLY_FOR_RUN = 3 };
    const GOptionEntry entries[] = {
        {"watch", 0, 0, G_OPTION_ARG_NONE, &options->watch,
         "Run again whenever a file of a task is saved", NULL},
        {"report", 'o', 0, G_OPTION_ARG_FILENAME_ARRAY, &options->reports,
         "Also write a report: .html, .xml (JUnit), .csv, .json or .txt", "FILE"},
        {"replay", 0, 0, G_OPTION_ARG_FILENAME, &options->replay,
         "Check nothing; replay a test folder from `export`", "DIR"},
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
        G_OPTION_ENTRY_NULL,
    };
    return cli_parse(cli, entries + (waits ? 0 : ONLY_FOR_RUN), 0, CLI_ANY_NUMBER, error);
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

static bool is_report(const Options *options, const char *origin, const char *name)
{
    for (char **report = options->reports; report && *report; report++) {
        g_autofree char *path = folder_join(origin, name);
        g_autofree char *real = realpath(path, NULL), *real_report = realpath(*report, NULL);
        if (real && g_strcmp0(real, real_report) == 0)
            return true;
    }
    return false;
}

/* What the PATHs hold at one moment. */
typedef struct {
    GPtrArray *tasks, *left_out;
    GError *failure; /* in place of the tasks */
} Collection;

static void collection_clear(Collection *collection)
{
    g_clear_pointer(&collection->tasks, g_ptr_array_unref);
    g_clear_pointer(&collection->left_out, g_ptr_array_unref);
    g_clear_error(&collection->failure);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Collection, collection_clear)

static void collect(Collection *collection, const Cli *cli, const Options *options)
{
    g_auto(GStrv) paths = paths_of(cli, options);
    collection_clear(collection);
    GPtrArray *left_out = collection->left_out = left_out_list_new();
    GPtrArray *tasks = collection->tasks =
        collect_run((const char *const *)paths, options->recursive, left_out, &collection->failure);
    for (guint i = tasks ? tasks->len : 0; i-- > 0;)
        if (is_report(options, ((Task *)tasks->pdata[i])->origin, task_entry(tasks->pdata[i])))
            g_ptr_array_remove_index(tasks, i);
    for (guint i = left_out->len; i-- > 0;)
        if (is_report(options, ".", ((LeftOut *)left_out->pdata[i])->file))
            g_ptr_array_remove_index(left_out, i);
}

static bool add_tasks(Submission *submission, const Cli *cli, const Options *options,
                      const Collection *collection, GError **error)
{
    const GPtrArray *tasks = collection->tasks, *left_out = collection->left_out;
    if (!tasks) {
        g_propagate_error(error, g_error_copy(collection->failure));
        return false;
    }
    if (tasks->len > 0)
        return run_tasks_submit(submission, tasks, left_out, options->settings.test, error);
    for (guint i = 0; i < MIN(left_out->len, MOST_COMPLAINTS); i++) {
        const LeftOut *entry = left_out->pdata[i];
        terminal_complain("left out %s: %s", entry->file, entry->reason);
    }
    g_autofree char *known = format_extensions();
    g_auto(GStrv) paths = paths_of(cli, options);
    return fault(error, FAULT_INPUT, "nothing to check: no task file (%s) in %s%s", known, paths[0],
                 options->recursive ? "" : "; -r includes subfolders");
}

static Submission *prepare(const Cli *cli, const Options *options, const Collection *collection,
                           GError **error)
{
    if (options->replay) {
        fault(error, FAULT_INPUT, "--replay checks nothing: use `spinctl run --replay DIR` alone");
        return NULL;
    }
    g_autoptr(Submission) submission = submission_new("submit");
    bool ready = run_settings_write(&options->settings, submission_head(submission), error) &&
                 add_tasks(submission, cli, options, collection, error);
    return ready ? g_steal_pointer(&submission) : NULL;
}

/* Goes through all of them, so that one bad path leaves no old report at another. */
static bool withdraw_reports(const Options *options, const char *why, GError **error)
{
    bool done = true;
    for (char **path = options->reports; path && *path; path++)
        done &= report_withdraw(*path, why, done ? error : NULL);
    return done;
}

/* One `spinctl run`: a single run, or with --watch one for each save. */
typedef struct {
    Cli *cli;
    const Options *options;
    Watcher *watcher; /* NULL without --watch */
    Collection collection;
    bool is_due; /* the collection awaits its run */
    bool has_run;
} Checking;

static void checking_clear(Checking *checking)
{
    g_clear_pointer(&checking->watcher, watcher_free);
    collection_clear(&checking->collection);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Checking, checking_clear)

static void look_at_files(Checking *checking)
{
    collect(&checking->collection, checking->cli, checking->options);
    /* A save that began meanwhile may have been read in part, and would also count twice. */
    if (checking->watcher && watcher_read(checking->watcher))
        collect(&checking->collection, checking->cli, checking->options);
    checking->is_due =
        !checking->watcher || watcher_take(checking->watcher, checking->collection.tasks);
}

/* A save cancels the run too, and then is_due is set: nobody needs the old file's verdict. */
static bool follow(Checking *checking, RunView *view, GError **error)
{
    view->client->wake_fd = checking->watcher ? watcher_fd(checking->watcher) : -1;
    while (checking->watcher && !checking->is_due && !interrupt_came()) {
        if (follow_run(view, FOLLOW_ONLY, error))
            return true;
        if (!g_error_matches(*error, FAULT, FAULT_CANCELLED))
            return false;
        g_clear_error(error);
        if (watcher_read(checking->watcher))
            look_at_files(checking);
        /* In a busy folder every wait is cut short. */
        if (!run_view_await(view, 0, error))
            return false;
    }
    if (!checking->is_due)
        return follow_run(view, FOLLOW_OR_CANCEL, error);
    g_autoptr(Message) request = run_view_request(view, "cancel");
    g_autoptr(Message) reply = client_call(view->client, request, error);
    return reply;
}

static RunView *start(Checking *checking, GError **error)
{
    Client *client = cli_client(checking->cli);
    g_autoptr(Submission) submission =
        prepare(checking->cli, checking->options, &checking->collection, error);
    if (!submission)
        return NULL;
    interrupt_catch();
    g_autoptr(Message) reply = submission_send(submission, client, error);
    checking->has_run |= reply != NULL;
    return reply ? run_view_open(client, json_get(reply->head, "run"), error) : NULL;
}

/* The reports come first, so they are there once the results are printed. A report that cannot be
 * written hides no result. */
static int conclude(Checking *checking, RunView *view, GError **error)
{
    g_autoptr(GError) unwritten = NULL;
    for (char **path = checking->options->reports; !unwritten && path && *path; path++)
        report_write(view->client, view->id, *path, &unwritten);
    int status = outcome_conclude(checking->cli, view, error);
    if (unwritten && !*error)
        *error = g_steal_pointer(&unwritten);
    return status;
}

static int check(Checking *checking, GError **error)
{
    checking->is_due = false;
    g_autoptr(RunView) view = start(checking, error);
    bool ended = view && follow(checking, view, error) && !checking->is_due;
    int status = ended ? conclude(checking, view, error) : EXIT_TROUBLE;
    if (*error)
        withdraw_reports(checking->options, (*error)->message, NULL);
    return *error ? EXIT_TROUBLE : status;
}

static void await_save(Checking *checking)
{
    /* A private daemon may go idle meanwhile, and a service may restart. */
    g_clear_pointer(&checking->cli->client, client_free);
    terminal_complain("watching for a save; Ctrl-C ends");
    struct pollfd input = {watcher_fd(checking->watcher), POLLIN, 0};
    while (!checking->is_due && !interrupt_came() && watcher_is_whole(checking->watcher, NULL))
        if (poll(&input, 1, INTERRUPT_CHECK_MS) > 0 && watcher_read(checking->watcher))
            look_at_files(checking);
}

/* Once there has been a run, trouble such as a missing file is for the next save to mend. */
static int watch(Checking *checking, GError **error)
{
    int status = EXIT_TROUBLE;
    while (watcher_is_whole(checking->watcher, error) && !interrupt_came()) {
        status = check(checking, error);
        if (!checking->has_run || fflush(stdout) != 0 || ferror(stdout))
            break;
        if (*error)
            terminal_complain("%s", (*error)->message);
        g_clear_error(error);
        if (!checking->is_due && !interrupt_came())
            await_save(checking);
    }
    return status;
}

static int run(Cli *cli, GError **error)
{
    g_auto(Options) options = {.settings = RUN_SETTINGS_INIT};
    if (!parse(cli, &options, true, error))
        return EXIT_TROUBLE;
    if (options.replay && !cli->args && !options.watch && !options.reports)
        return replay_folder(cli, options.replay, error);
    if (!withdraw_reports(&options, "the run has not finished", error))
        return EXIT_TROUBLE;
    g_auto(Checking) checking = {cli, &options,
                                 .watcher = options.watch ? watcher_new(error) : NULL};
    if (*error)
        return EXIT_TROUBLE;
    look_at_files(&checking);
    return checking.watcher ? watch(&checking, error) : check(&checking, error);
}

static int submit(Cli *cli, GError **error)
{
    g_auto(Options) options = {.settings = RUN_SETTINGS_INIT};
    g_auto(Collection) collection = {0};
    if (!parse(cli, &options, false, error))
        return EXIT_TROUBLE;
    collect(&collection, cli, &options);
    g_autoptr(Submission) submission = prepare(cli, &options, &collection, error);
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
    "  spinctl run lock.pml -D N=2,3,4 --fair\n"
    "  spinctl run lock.pml --watch\n"
    "  spinctl run tasks --report results.xml\n",
    run,
};

const Command command_submit = {
    "submit",
    "[PATH...]",
    "Queue a run and print its number once it is safely stored",
    "  run=$(spinctl submit -r models --label nightly) && spinctl wait \"$run\"\n",
    submit,
};
