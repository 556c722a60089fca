/* The first phase marks the runs, which hides them from every request, so nobody sees half a run.
 * The later ones depend on nothing but those marks: whatever a crash leaves, the next prune
 * finishes. */
#include "store/prune.h"

#include "store/catalog.h"

#define STEP_US 5000
#define DUE "created_at <= ?1 AND finished_at NOTNULL AND NOT kept AND outcome != 'pruned'"
#define PRUNED_RUNS "(SELECT id FROM runs WHERE outcome = 'pruned' LIMIT 100)"
#define TOTALS "SELECT count(*), total(pass + fail + error), total(stored_bytes) FROM runs WHERE "

static void add_totals(Db *db, DbCursor *totals, Prune *prune)
{
    if (!db_next(db, totals))
        return;
    prune->runs += sqlite3_column_int64(totals, 0);
    prune->results += sqlite3_column_int64(totals, 1);
    prune->bytes += sqlite3_column_int64(totals, 2);
}

void prune_count(Db *db, Prune *prune)
{
    g_autoptr(DbCursor) totals = db_select(db, TOTALS DUE, TEXT(prune->before));
    add_totals(db, totals, prune);
}

/* Moves the position over the table's next rows, and gives the id before them. False at its end. */
static bool advance(Db *db, Prune *prune, const char *table, int rows, gint64 *after)
{
    g_autofree char *sql = g_strdup_printf(
        "SELECT max(id) FROM (SELECT id FROM %s WHERE id > ?1 ORDER BY id LIMIT ?2)", table);
    *after = prune->position;
    prune->position = db_int(db, sql, INT(*after), INT(rows));
    return prune->position != 0;
}

/* Each phase does a little, and returns false once nothing is left for it. */
typedef bool Phase(Db *db, Prune *prune);

static bool mark_runs(Db *db, Prune *prune)
{
    gint64 after;
    if (!advance(db, prune, "runs", 100, &after))
        return false;
    g_autoptr(DbCursor) totals = db_select(db, TOTALS "id > ?2 AND id <= ?3 AND " DUE,
                                           TEXT(prune->before), INT(after), INT(prune->position));
    add_totals(db, totals, prune);
    db_change(db,
              "UPDATE runs SET outcome = 'pruned', token = NULL, stored_bytes = 0"
              " WHERE id > ?2 AND id <= ?3 AND " DUE,
              TEXT(prune->before), INT(after), INT(prune->position));
    return true;
}

static bool clear_catalog(Db *db, Prune *prune)
{
    return catalog_forget_pruned(db, &prune->position);
}

/* A run may hold a million rows, so it is emptied before it is deleted. */
static bool delete_runs(Db *db, G_GNUC_UNUSED Prune *prune)
{
    return db_change(db,
                     "DELETE FROM results WHERE (run_id, task_id, slot) IN (SELECT run_id, task_id,"
                     " slot FROM results WHERE run_id IN " PRUNED_RUNS " LIMIT 500)") ||
           db_change(db, "DELETE FROM tasks WHERE id IN"
                         " (SELECT id FROM tasks WHERE run_id IN " PRUNED_RUNS " LIMIT 100)") ||
           db_change(db, "DELETE FROM runs WHERE id IN " PRUNED_RUNS);
}

/* The schema itself says who may refer to the table, so a new table cannot be forgotten here. A
 * reference that cascades marks a part of the row, not a use of it. */
static char *sweeping_sql(Db *db, const char *table)
{
    g_autoptr(DbCursor) sql = db_select(
        db,
        "SELECT format('DELETE FROM %s WHERE id > ?1 AND id <= ?2%s', ?1, group_concat(format("
        "  ' AND NOT EXISTS (SELECT 1 FROM \"%w\" AS other WHERE other.\"%w\" = %s.id)',"
        "  other.name, link.\"from\", ?1), ''))"
        " FROM sqlite_schema AS other, pragma_foreign_key_list(other.name) AS link"
        " WHERE other.type = 'table' AND link.\"table\" = ?1 AND link.on_delete != 'CASCADE'",
        TEXT(table));
    return g_strdup(db_next(db, sql) ? db_text(sql, 0) : "");
}

static bool sweep(Db *db, Prune *prune, const char *table, int rows)
{
    gint64 after;
    if (!advance(db, prune, table, rows, &after))
        return false;
    g_autofree char *sql = sweeping_sql(db, table);
    db_change(db, sql, INT(after), INT(prune->position));
    return true;
}

static bool sweep_jobs(Db *db, Prune *prune)
{
    return sweep(db, prune, "jobs", 200);
}

static bool sweep_blobs(Db *db, Prune *prune)
{
    return sweep(db, prune, "blobs", 100);
}

static bool shrink_file(Db *db, G_GNUC_UNUSED Prune *prune)
{
    gint64 free_pages = db_int(db, "PRAGMA freelist_count");
    db_script(db, "PRAGMA incremental_vacuum(100)");
    return db_int(db, "PRAGMA freelist_count") < free_pages;
}

static Phase *const PHASES[] = {mark_runs,  clear_catalog, delete_runs,
                                sweep_jobs, sweep_blobs,   shrink_file};

bool prune_has_marked(Db *db)
{
    return db_int(db, "SELECT 1 FROM runs WHERE outcome = 'pruned'");
}

bool prune_is_done(const Prune *prune)
{
    return prune->phase == G_N_ELEMENTS(PHASES);
}

void prune_step(Db *db, Prune *prune)
{
    gint64 enough = g_get_monotonic_time() + STEP_US;
    while (!prune_is_done(prune) && g_get_monotonic_time() < enough)
        if (!PHASES[prune->phase](db, prune)) {
            prune->phase++;
            prune->position = 0;
        }
}
