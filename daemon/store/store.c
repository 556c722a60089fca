#include "store/store.h"

#include "spind/fault.h"
#include "store/catalog.h"
#include "store/grading/upgrade.h"
#include "store/migrate.h"

extern const char asset_schema_sql[];

/* To change the format, change schema.sql, raise its user_version and add the step here. */
static Migration *const MIGRATIONS[] = {upgrade_to_format_2, NULL};

/* Bounds how long the first write of a group waits for the last. */
#define GROUP_US 20000
#define BULK_WAIT_US 5000

typedef struct {
    StoreMode mode;
    StoreAction *action; /* NULL ends the lane */
    StoreDone *done;
    void *data;
    GError *error;
} Call;

typedef struct {
    Store *store;
    Db *db; /* a reader's is opened on first use */
    GAsyncQueue *calls;
    GThread *thread;
} Lane;

struct Store {
    char *path;
    Lane lanes[STORE_SLOW + 1]; /* all that writes uses the first */
    GAsyncQueue *finished;
    uv_async_t wake;
    unsigned unfinished;
};

static void perform(Db *db, Call *call)
{
    call->action(db, call->data, &call->error);
    g_autoptr(GError) stuck = NULL;
    if (!db_check(db, &stuck)) {
        g_clear_error(&call->error);
        call->error = g_steal_pointer(&stuck);
    }
}

static void end_transaction(Db *db)
{
    if (!sqlite3_get_autocommit(db_handle(db)))
        db_change(db, "ROLLBACK");
    db_check(db, NULL);
}

static void finish(Store *store, Call *call)
{
    g_async_queue_push(store->finished, call);
    uv_async_send(&store->wake);
}

/* False if the whole transaction is lost, as it can be on a full disk. The first call may as well
 * lose it, and so needs no savepoint: inside one, each statement costs more than the last. */
static bool write_one(Db *db, Call *call, bool is_first, GError **lost)
{
    if (!is_first)
        db_change(db, "SAVEPOINT call");
    if (!db_check(db, lost))
        return false;
    perform(db, call);
    if (call->error && (is_first || sqlite3_get_autocommit(db_handle(db)))) {
        *lost = g_error_copy(call->error);
        return false;
    }
    if (call->error)
        db_change(db, "ROLLBACK TO call");
    if (!is_first)
        db_change(db, "RELEASE call");
    return true;
}

/* Takes the next write if it can share the open transaction, whose syncing is already chosen. */
static Call *take_companion(Lane *lane, const Call *first, bool patient, gint64 started)
{
    gint64 age = g_get_monotonic_time() - started;
    if (age >= GROUP_US)
        return NULL;
    Call *next = patient && age < BULK_WAIT_US
                     ? g_async_queue_timeout_pop(lane->calls, BULK_WAIT_US - age)
                     : g_async_queue_try_pop(lane->calls);
    if (!next || (next->action && next->mode <= MAX(first->mode, STORE_BULK)))
        return next;
    g_async_queue_push_front(lane->calls, next);
    return NULL;
}

static void write_group(Lane *lane, Call *first)
{
    Db *db = lane->db;
    gint64 started = g_get_monotonic_time();
    bool patient = true;
    GQueue group = G_QUEUE_INIT;
    g_autoptr(GError) lost = NULL;
    db_script(db, first->mode == STORE_DURABLE ? "PRAGMA synchronous = FULL"
                                               : "PRAGMA synchronous = NORMAL");
    db_change(db, "BEGIN IMMEDIATE");
    for (Call *call = first; call; call = take_companion(lane, first, patient, started)) {
        patient = patient && call->mode == STORE_BULK;
        g_queue_push_tail(&group, call);
        if (!write_one(db, call, call == first, &lost))
            break;
    }
    if (!lost) {
        catalog_file(db);
        db_change(db, "COMMIT");
        db_check(db, &lost);
    }
    end_transaction(db);
    for (Call *call; (call = g_queue_pop_head(&group));) {
        if (lost && !call->error)
            call->error = g_error_copy(lost);
        finish(lane->store, call);
    }
}

static void serve_alone(Lane *lane, Call *call)
{
    if (!lane->db)
        lane->db = db_open(lane->store->path, false, &call->error);
    if (lane->db) {
        if (call->mode != STORE_UPKEEP)
            db_change(lane->db, "BEGIN");
        perform(lane->db, call);
        end_transaction(lane->db);
    }
    finish(lane->store, call);
}

static void *serve_lane(void *data)
{
    Lane *lane = data;
    for (Call *call; (call = g_async_queue_pop(lane->calls))->action;)
        (call->mode <= STORE_DURABLE ? write_group : serve_alone)(lane, call);
    return NULL;
}

static void call_back(Store *store, Call *call)
{
    call->done(call->data, call->error);
    g_clear_error(&call->error);
    g_free(call);
    store->unfinished--;
}

void store_free_data(void *data, G_GNUC_UNUSED const GError *error)
{
    g_free(data);
}

static void on_wake(uv_async_t *wake)
{
    Store *store = wake->data;
    for (Call *call; (call = g_async_queue_try_pop(store->finished));)
        call_back(store, call);
}

void store_call(Store *store, StoreMode mode, StoreAction *action, StoreDone *done, void *data)
{
    Lane *lane = &store->lanes[mode <= STORE_UPKEEP ? STORE_WRITE : mode];
    if (!lane->thread) {
        lane->store = store;
        lane->calls = g_async_queue_new();
        lane->thread = g_thread_new("store", serve_lane, lane);
    }
    store->unfinished++;
    g_async_queue_push(lane->calls,
                       g_memdup2(&(Call){mode, action, done, data, NULL}, sizeof(Call)));
}

static Db *open_writer(const char *path, GError **error)
{
    g_autoptr(Db) db = db_open(path, true, error);
    if (!db)
        return NULL;
    /* It takes effect only on a new database. On an old one it would still write, which must not
     * keep a daemon with a full disk from starting. */
    if (!db_int(db, "PRAGMA page_count"))
        db_script(db, "PRAGMA auto_vacuum = INCREMENTAL");
    if (!migrate(db, asset_schema_sql, MIGRATIONS, error))
        return NULL;
    db_script(db, "PRAGMA journal_mode = WAL; PRAGMA journal_size_limit = 16777216;"
                  "PRAGMA cache_size = -8192; PRAGMA foreign_keys = ON;"
                  "CREATE TEMP TABLE live_toolsets (host TEXT PRIMARY KEY, tools TEXT)");
    return db_check(db, error) ? g_steal_pointer(&db) : NULL;
}

Store *store_open(uv_loop_t *loop, const char *path, GError **error)
{
    /* Its count of allocated bytes would make the threads share a lock. */
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    Db *writer = open_writer(path, error);
    if (!writer) {
        g_prefix_error(error, "%s: ", path);
        return NULL;
    }
    Store *store = g_new0(Store, 1);
    store->path = g_strdup(path);
    store->lanes[STORE_WRITE].db = writer;
    store->finished = g_async_queue_new();
    uv_async_init(loop, &store->wake, on_wake);
    store->wake.data = store;
    return store;
}

static void free_store(uv_handle_t *wake)
{
    Store *store = wake->data;
    g_async_queue_unref(store->finished);
    g_free(store->path);
    g_free(store);
}

void store_close(Store *store)
{
    while (store->unfinished)
        call_back(store, g_async_queue_pop(store->finished));
    /* The writer goes last: only the last connection folds the log into the database. */
    for (int i = STORE_SLOW; i >= 0; i--) {
        Lane *lane = &store->lanes[i];
        Call end = {0};
        if (lane->thread) {
            g_async_queue_push(lane->calls, &end);
            g_thread_join(lane->thread);
            g_async_queue_unref(lane->calls);
        }
        g_clear_pointer(&lane->db, db_close);
    }
    uv_close((uv_handle_t *)&store->wake, free_store);
}
