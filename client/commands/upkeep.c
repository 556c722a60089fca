/* spinctl backup, spinctl prune */
#include "atomic_file.h"
#include "cli.h"
#include "interrupt.h"
#include "moment.h"
#include "spind/places.h"
#include "terminal.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

/* Returns the database's size, or 0. */
static gint64 download(Client *client, FILE *stream, GError **error)
{
    g_autoptr(Message) request = message_new("backup");
    client->interruptible = true;
    interrupt_catch();
    for (gint64 offset = 0;;) {
        json_set_number(request->head, "offset", offset);
        g_autoptr(Message) reply = client_call(client, request, error);
        GBytes *blob = reply ? message_blob(reply, json_get(reply->head, "data")) : NULL;
        g_autoptr(GBytes) chunk = blob ? blob_unpack(blob, error) : NULL;
        if (!chunk)
            return *error ? 0 : offset;
        if (fwrite(g_bytes_get_data(chunk, NULL), g_bytes_get_size(chunk), 1, stream) != 1)
            return fault(error, FAULT_INPUT, "cannot write the backup: %s", g_strerror(errno));
        offset += g_bytes_get_size(chunk);
    }
}

/* A daemon would go on writing to the file that was replaced, and lose all of that. */
static bool is_live_database(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(path);
    g_autofree char *lock = g_build_filename(folder, STATE_LOCK, NULL);
    return g_str_has_prefix(name, "spind.") && g_file_test(lock, G_FILE_TEST_EXISTS);
}

static void back_up_to_file(Cli *cli, const char *path, GError **error)
{
    g_auto(AtomicFile) file = {0};
    gint64 size = 0;
    if (is_live_database(path))
        fault(error, FAULT_INPUT, "%s belongs to a daemon's state; back up to another place", path);
    else if (atomic_file_open(&file, path, error))
        size = download(cli_client(cli), file.stream, error);
    if (!size || !atomic_file_commit(&file, error))
        return;
    g_autoptr(cJSON) json = cJSON_CreateObject();
    json_set_text(json, "file", path);
    json_set_number(json, "bytes", size);
    if (cli_print_json(cli, json))
        return;
    g_autofree char *amount = g_format_size(size);
    g_auto(Page) page = page_for_stdout();
    page_line(&page, PLAIN, "wrote %s (%s)", path, amount);
    page_print(&page);
}

static int back_up(Cli *cli, GError **error)
{
    if (!cli_parse(cli, NULL, 1, 1, error))
        return EXIT_TROUBLE;
    if (strcmp(cli->args[0], "-") != 0)
        back_up_to_file(cli, cli->args[0], error);
    else if (isatty(STDOUT_FILENO))
        fault(error, FAULT_INPUT, "a database is not for a terminal; redirect the output");
    else
        download(cli_client(cli), stdout, error);
    return EXIT_SUCCESS;
}

static void print_pruned(const cJSON *pruned)
{
    g_autofree char *time = moment_display(json_text_or_empty(pruned, "before"));
    g_autofree char *amount = g_format_size(json_int(pruned, "bytes", 0));
    printf("%s %.0f runs from before %s, with %.0f results and %s of quota\n",
           json_flag(pruned, "dry_run") ? "would remove" : "removed",
           json_number(pruned, "runs", 0), time, json_number(pruned, "results", 0), amount);
}

static int prune(Cli *cli, GError **error)
{
    g_autofree char *age = NULL;
    gboolean dry_run = false;
    const GOptionEntry entries[] = {
        {"older-than", 0, 0, G_OPTION_ARG_STRING, &age, "An age (90d) or a date (2026-03-01)",
         "WHEN"},
        {"dry-run", 'n', 0, G_OPTION_ARG_NONE, &dry_run, "Only count what would go", NULL},
        G_OPTION_ENTRY_NULL,
    };
    if (!cli_parse(cli, entries, 0, 0, error))
        return EXIT_TROUBLE;
    if (!age)
        return fault(error, FAULT_INPUT, "say what to remove, such as: prune --older-than 90d");
    g_autofree char *before = moment_parse(age, "--older-than", error);
    g_autoptr(Message) request = message_new("prune");
    json_set_text(request->head, "before", before);
    json_set_flag(request->head, "dry_run", dry_run);
    g_autoptr(Message) reply = before ? client_call(cli_client(cli), request, error) : NULL;
    if (reply && !cli_print_json(cli, reply->head))
        print_pruned(reply->head);
    return EXIT_SUCCESS;
}

const Command command_backup = {
    "backup",
    "FILE",
    "Save a consistent copy of the database while it is in use (staff)\n"
    "The FILE - is standard output.",
    "  spinctl backup spind-$(date +%F).db\n"
    "  ssh lab spinctl backup - > spind.db\n",
    back_up,
};

const Command command_prune = {
    "prune",
    "--older-than WHEN",
    "Remove old runs and give their space back (staff)\n"
    "Marks, assignments, hand-ins and unfinished runs always stay.",
    "  spinctl prune --older-than 180d --dry-run\n"
    "  spinctl prune --older-than 2026-02-01\n",
    prune,
};
