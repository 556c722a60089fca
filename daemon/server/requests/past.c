#include "server/requests/handlers.h"

#include "server/pruning.h"
#include "spind/fault.h"
#include "store/backup.h"
#include "store/grading/gradings.h"
#include "store/history.h"
#include "store/runs.h"

#include <sys/stat.h>
#include <unistd.h>

#define CHUNK_BYTES MIB

static bool give_rows(Request *request, cJSON *rows)
{
    /* Saying so spares the client a search for the empty page. */
    json_set_flag(request->out->head, "more", cJSON_GetArraySize(rows) == HISTORY_PAGE_ROWS);
    return rows && json_set(request->out->head, "rows", rows);
}

bool search_runs(Db *db, Request *request, GError **error)
{
    return give_rows(request, history_runs(db, request->caller, request->in->head, error));
}

bool search_results(Db *db, Request *request, GError **error)
{
    return give_rows(request, history_results(db, request->caller, request->in->head, error));
}

/* The new run is the caller's, so staff who repeat a student's run use and fill only their own
 * part of the cache, and the student sees nothing of it. */
bool store_rerun(Db *db, Request *request, GError **error)
{
    const cJSON *head = request->in->head;
    if (was_stored_before(db, request))
        return true;
    /* Marks need every answer, so a graded run is repeated whole. */
    gint64 original = request->run;
    bool graded = gradings_marks_a_class(db, original);
    if (!arrival_repeat_some(db, &request->arrival, original, head,
                             json_flag(head, "failed") && !graded, &request->unfinished, error) ||
        request->unfinished)
        return false;
    request->run = request->arrival.run;
    /* A grading drops some of the tasks again, so all are counted anew. */
    if (graded)
        request->arrival.charged = 0;
    return (!graded || gradings_repeat(db, original, request->run, error)) &&
           start_run(db, request, error);
}

static void drop_snapshot(Connection *connection)
{
    if (connection->snapshot_fd >= 0)
        close(connection->snapshot_fd);
    connection->snapshot_fd = -1;
}

static bool give_chunk(Request *request, gint64 offset, GError **error)
{
    int fd = request->connection->snapshot_fd;
    struct stat info;
    g_autofree char *data = g_malloc(CHUNK_BYTES);
    ssize_t size = fstat(fd, &info) == 0 ? pread(fd, data, CHUNK_BYTES, offset) : -1;
    if (size < 0)
        return fault(error, FAULT_UNAVAILABLE, "the backup was interrupted; start it again");
    json_set_number(request->out->head, "size", info.st_size);
    if (size == 0) {
        drop_snapshot(request->connection);
        return true;
    }
    g_autoptr(GBytes) chunk = g_bytes_new_static(data, size);
    g_autoptr(GBytes) blob = blob_pack(chunk);
    json_set(request->out->head, "data", message_add_blob(request->out, blob));
    return true;
}

bool read_backup(Db *db, Request *request, GError **error)
{
    gint64 offset = json_int(request->in->head, "offset", 0);
    if (offset == 0) {
        g_autofree char *scratch = g_build_filename(request->server->state, "scratch", NULL);
        g_message("backup requested by %s", request->caller->name);
        drop_snapshot(request->connection);
        request->connection->snapshot_fd = backup_take(db, scratch, error);
        if (request->connection->snapshot_fd < 0)
            return false;
    }
    return give_chunk(request, offset, error);
}

bool check_database(Db *db, G_GNUC_UNUSED Request *request, GError **error)
{
    return backup_verify(db, error);
}

void prune_runs(Request *request)
{
    const cJSON *head = request->in->head;
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) given =
        g_date_time_new_from_iso8601(json_text_or_empty(head, "before"), utc);
    g_autoptr(GDateTime) before = given ? g_date_time_to_utc(given) : NULL;
    /* Times are compared as text, so the year needs its four digits. */
    if (before && g_date_time_get_year(before) >= 1970) {
        pruning_start(request->server, before, json_flag(head, "dry_run"), request);
        return;
    }
    g_autoptr(GError) error = g_error_new(FAULT, FAULT_INPUT, "prune needs a time after 1970");
    request_refuse(request, error);
}
