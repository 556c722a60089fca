#include "store/history.h"

#include "spind/fault.h"
#include "store/catalog.h"

#include <string.h>

#define GLOB_MAX_BYTES 4096
#define EVERYONE (-1)
#define NOBODY G_MAXUINT32

static bool find_user(Db *db, const Caller *caller, const cJSON *filter, gint64 *uid,
                      GError **error)
{
    const char *name = json_text(filter, "user");
    g_autofree char *own_uid = g_strdup_printf("%u", caller->uid);
    *uid = caller->staff && !name ? EVERYONE : (gint64)caller->uid;
    if (!name || strcmp(name, caller->name) == 0 || strcmp(name, own_uid) == 0)
        return true;
    if (!caller->staff)
        return fault(error, FAULT_DENIED, "only staff may search the runs of others");
    g_autoptr(cJSON) user = db_row(
        db, "SELECT uid FROM users WHERE name = ?1 UNION ALL SELECT uid FROM users WHERE uid = ?1",
        TEXT(name));
    *uid = json_int(user, "uid", NOBODY);
    return true;
}

static int limit_of(const cJSON *filter)
{
    return CLAMP(json_int(filter, "limit", HISTORY_PAGE_ROWS), 1, HISTORY_PAGE_ROWS);
}

typedef struct {
    const char *name;
    const char *outcomes; /* a list for SQL */
    const char *state;    /* NULL for any */
} RunStatus;

static const RunStatus *find_run_status(const char *name, GError **error)
{
    static const RunStatus STATUSES[] = {
        {"", "'open', 'pass', 'fail', 'error', 'fail+error', 'cancelled'", NULL},
        {"pass", "'pass'", NULL},
        {"fail", "'fail', 'fail+error'", NULL},
        {"error", "'error', 'fail+error'", NULL},
        {"queued", "'open'", "queued"},
        {"running", "'open'", "running"},
        {"done", "'pass', 'fail', 'error', 'fail+error'", NULL},
        {"cancelled", "'cancelled'", NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(STATUSES); i++)
        if (g_ascii_strcasecmp(STATUSES[i].name, name) == 0)
            return &STATUSES[i];
    fault(error, FAULT_INPUT,
          "a run's status is PASS, FAIL, ERROR, queued, running, done or cancelled");
    return NULL;
}

cJSON *history_runs(Db *db, const Caller *caller, const cJSON *filter, GError **error)
{
    const RunStatus *status = find_run_status(json_text_or_empty(filter, "status"), error);
    gint64 uid;
    if (!status || !find_user(db, caller, filter, &uid, error))
        return NULL;
    const char *label = json_text(filter, "label");
    const cJSON *after = json_get(filter, "after");
    /* SQLite reads each outcome's part of the index only until it has enough. */
    g_autofree char *sql = g_strdup_printf(
        "SELECT id AS run, name AS user, label, state, created_at, finished_at, tasks, pending,"
        " json_object('pass', pass, 'fail', fail, 'error', error) AS \"counts:json\""
        " FROM runs JOIN users USING (uid) WHERE id IN ("
        "  SELECT id FROM runs INDEXED BY runs_by_%s%soutcome WHERE outcome IN (%s) %s %s"
        "  AND (?3 IS NULL OR state = ?3) AND created_at >= ?4"
        "  AND (created_at, id) < (ifnull(?5, 'never'), ?6)"
        "  ORDER BY created_at DESC, id DESC LIMIT ?7)"
        " ORDER BY created_at DESC, id DESC",
        label ? "label_" : "", uid == EVERYONE ? "" : "user_", status->outcomes,
        label ? "AND label = ?1" : "", uid == EVERYONE ? "" : "AND uid = ?2");
    return db_rows(db, sql, TEXT(label), INT(uid), TEXT(status->state),
                   TEXT(json_text_or_empty(filter, "since")), TEXT(json_text(after, "created_at")),
                   INT(json_int(after, "run", 0)), INT(limit_of(filter)));
}

static bool read_query(const cJSON *filter, CatalogQuery *query, GError **error)
{
    static const char *const STATUSES[] = {"PASS", "FAIL", "ERROR"};
    const cJSON *after = json_get(filter, "after");
    const char *status = json_text(filter, "status");
    *query = (CatalogQuery){
        .label = json_text(filter, "label"),
        .since = json_text(filter, "since"),
        .glob = json_text(filter, "test"),
        .after = {json_int(after, "run", 0), json_int(after, "task_id", 0),
                  json_int(after, "slot", 0) & G_MAXINT},
        .limit = limit_of(filter),
    };
    for (size_t i = 0; status && i < G_N_ELEMENTS(STATUSES); i++)
        if (g_ascii_strcasecmp(STATUSES[i], status) == 0)
            query->status = STATUSES[i];
    if (status && !query->status)
        return fault(error, FAULT_INPUT, "a result's status is PASS, FAIL or ERROR");
    if (query->glob &&
        (strlen(query->glob) > GLOB_MAX_BYTES || !g_utf8_validate(query->glob, -1, NULL)))
        return fault(error, FAULT_LIMIT, "a pattern is text of at most %d bytes", GLOB_MAX_BYTES);
    return true;
}

cJSON *history_results(Db *db, const Caller *caller, const cJSON *filter, GError **error)
{
    CatalogQuery query;
    if (!read_query(filter, &query, error) || !find_user(db, caller, filter, &query.uid, error))
        return NULL;
    g_autoptr(GArray) keys = catalog_search(db, &query);
    cJSON *rows = cJSON_CreateArray();
    for (guint i = 0; i < keys->len; i++) {
        const ResultKey *key = &g_array_index(keys, ResultKey, i);
        cJSON *row = db_row(
            db,
            "SELECT runs.id AS run, users.name AS user, label, created_at, tasks.name AS task,"
            " test, status, expected AS \"expected:flag\", actual AS \"actual:flag\", kind, detail,"
            " task_id, slot FROM results JOIN runs ON runs.id = results.run_id"
            " JOIN users USING (uid) JOIN tasks ON tasks.id = task_id"
            " WHERE results.run_id = ?1 AND task_id = ?2 AND slot = ?3",
            INT(key->run), INT(key->task), INT(key->slot));
        cJSON_AddItemToArray(rows, row);
    }
    return rows;
}
