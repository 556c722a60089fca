#include "store/db.h"

#include "spind/fault.h"
#include "spind/places.h"

#include <math.h>
#include <string.h>

#define BUSY_TIMEOUT_MS 5000
#define CHECKPOINT_TIMEOUT_MS 50

struct Db {
    sqlite3 *handle;
    GHashTable *statements; /* by their SQL */
    GError *error;
};

static bool note(Db *db, int status)
{
    if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE)
        return true;
    bool passing = status == SQLITE_FULL || status == SQLITE_IOERR || status == SQLITE_BUSY ||
                   status == SQLITE_CANTOPEN || status == SQLITE_NOMEM;
    if (!db->error)
        fault(&db->error, passing ? FAULT_UNAVAILABLE : FAULT_INTERNAL, "spind's database: %s",
              sqlite3_errmsg(db->handle));
    return false;
}

static void finalize(void *statement)
{
    sqlite3_finalize(statement);
}

Db *db_open(const char *path, bool writable, GError **error)
{
    g_autoptr(Db) db = g_new0(Db, 1);
    /* On a shared file system the log's index stays in our memory, and all other processes are
     * locked out. That lock would not survive a read-only connection. */
    bool shared = places_is_shared(path);
    int mode =
        writable || shared ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE : SQLITE_OPEN_READONLY;
    db->statements = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, finalize);
    note(db, sqlite3_open_v2(path, &db->handle, mode | SQLITE_OPEN_NOMUTEX,
                             shared ? "unix-excl" : NULL));
    sqlite3_busy_timeout(db->handle, BUSY_TIMEOUT_MS);
    db_script(db, "PRAGMA temp_store = MEMORY");
    return db_check(db, error) ? g_steal_pointer(&db) : NULL;
}

sqlite3 *db_handle(Db *db)
{
    return db->handle;
}

void db_close(Db *db)
{
    g_hash_table_unref(db->statements);
    sqlite3_close(db->handle);
    g_clear_error(&db->error);
    g_free(db);
}

bool db_check(Db *db, GError **error)
{
    if (!db->error)
        return true;
    g_propagate_error(error, g_steal_pointer(&db->error));
    return false;
}

void db_script(Db *db, const char *sql)
{
    if (!db->error)
        note(db, sqlite3_exec(db->handle, sql, NULL, NULL, NULL));
}

void db_checkpoint(Db *db)
{
    sqlite3_busy_timeout(db->handle, CHECKPOINT_TIMEOUT_MS);
    db_script(db, "PRAGMA wal_checkpoint(TRUNCATE)");
    sqlite3_busy_timeout(db->handle, BUSY_TIMEOUT_MS);
}

DbValue db_id(gint64 id)
{
    return (DbValue){.type = id ? DB_INT : DB_NULL, .number = id};
}

DbValue db_number(double number)
{
    return (DbValue){.type = isnan(number) ? DB_NULL : DB_REAL, .real = number};
}

DbValue db_flag(const cJSON *flag)
{
    return (DbValue){.type = cJSON_IsBool(flag) ? DB_INT : DB_NULL, .number = cJSON_IsTrue(flag)};
}

static int bind(DbCursor *cursor, int index, const DbValue *value)
{
    switch (value->type) {
    case DB_INT:
        return sqlite3_bind_int64(cursor, index, value->number);
    case DB_REAL:
        return sqlite3_bind_double(cursor, index, value->real);
    case DB_TEXT:
        return sqlite3_bind_text(cursor, index, value->pointer, -1, SQLITE_STATIC);
    case DB_JSON:
        return sqlite3_bind_text(cursor, index, json_print(value->pointer), -1, g_free);
    case DB_BYTES:
        return sqlite3_bind_blob64(cursor, index, value->pointer, value->number, SQLITE_STATIC);
    default:
        return sqlite3_bind_null(cursor, index);
    }
}

DbCursor *db_select_with(Db *db, const char *sql, const DbValue *values)
{
    if (db->error)
        return NULL;
    DbCursor *cursor = g_hash_table_lookup(db->statements, sql);
    if (!cursor) {
        if (!note(db, sqlite3_prepare_v3(db->handle, sql, -1, SQLITE_PREPARE_PERSISTENT, &cursor,
                                         NULL)))
            return NULL;
        g_hash_table_insert(db->statements, g_strdup(sql), cursor);
    }
    g_assert(!sqlite3_stmt_busy(cursor));
    /* A query that is put together from parts may leave its last values unused. */
    for (int i = 0; values[i].type != DB_END && i < sqlite3_bind_parameter_count(cursor); i++)
        note(db, bind(cursor, i + 1, &values[i]));
    return cursor;
}

bool db_next(Db *db, DbCursor *cursor)
{
    if (db->error)
        return false;
    int status = sqlite3_step(cursor);
    return note(db, status) && status == SQLITE_ROW;
}

const char *db_text(DbCursor *cursor, int column)
{
    return (const char *)sqlite3_column_text(cursor, column);
}

double db_real(DbCursor *cursor, int column)
{
    return sqlite3_column_type(cursor, column) == SQLITE_NULL
               ? NAN
               : sqlite3_column_double(cursor, column);
}

cJSON *db_json(DbCursor *cursor, int column)
{
    return db_text(cursor, column) ? cJSON_Parse(db_text(cursor, column)) : NULL;
}

GBytes *db_bytes(DbCursor *cursor, int column)
{
    const void *data = sqlite3_column_blob(cursor, column);
    return g_bytes_new(data, sqlite3_column_bytes(cursor, column));
}

int db_change_with(Db *db, const char *sql, const DbValue *values)
{
    g_autoptr(DbCursor) cursor = db_select_with(db, sql, values);
    while (db_next(db, cursor))
        continue;
    return db->error ? 0 : sqlite3_changes(db->handle);
}

gint64 db_insert_with(Db *db, const char *sql, const DbValue *values)
{
    return db_change_with(db, sql, values) ? sqlite3_last_insert_rowid(db->handle) : 0;
}

gint64 db_int_with(Db *db, const char *sql, const DbValue *values)
{
    g_autoptr(DbCursor) cursor = db_select_with(db, sql, values);
    return db_next(db, cursor) ? sqlite3_column_int64(cursor, 0) : 0;
}

cJSON *db_value_with(Db *db, const char *sql, const DbValue *values)
{
    g_autoptr(DbCursor) cursor = db_select_with(db, sql, values);
    return db_next(db, cursor) ? db_json(cursor, 0) : NULL;
}

static cJSON *column_value(DbCursor *cursor, int column, const char *form)
{
    int type = sqlite3_column_type(cursor, column);
    if (type == SQLITE_NULL)
        return cJSON_CreateNull();
    if (strcmp(form, ":flag") == 0)
        return cJSON_CreateBool(sqlite3_column_int(cursor, column));
    if (strcmp(form, ":json") == 0)
        return cJSON_Parse(db_text(cursor, column));
    return type == SQLITE_TEXT ? cJSON_CreateString(db_text(cursor, column))
                               : cJSON_CreateNumber(sqlite3_column_double(cursor, column));
}

static cJSON *row_object(DbCursor *cursor)
{
    cJSON *row = cJSON_CreateObject();
    for (int column = 0; column < sqlite3_column_count(cursor); column++) {
        const char *name = sqlite3_column_name(cursor, column), *form = strchrnul(name, ':');
        char key[64];
        g_strlcpy(key, name, MIN(sizeof key, (size_t)(form - name) + 1));
        cJSON_AddItemToObject(row, key, column_value(cursor, column, form));
    }
    return row;
}

static cJSON *read_rows(Db *db, const char *sql, const DbValue *values, gint64 room)
{
    cJSON *rows = cJSON_CreateArray();
    g_autoptr(DbCursor) cursor = db_select_with(db, sql, values);
    while (room > 0 && db_next(db, cursor)) {
        cJSON_AddItemToArray(rows, row_object(cursor));
        for (int column = 0; column < sqlite3_column_count(cursor); column++)
            if (sqlite3_column_type(cursor, column) == SQLITE_TEXT)
                room -= sqlite3_column_bytes(cursor, column);
    }
    return rows;
}

cJSON *db_rows_with(Db *db, const char *sql, const DbValue *values)
{
    return read_rows(db, sql, values, G_MAXINT64);
}

cJSON *db_page_with(Db *db, const char *sql, const DbValue *values)
{
    return read_rows(db, sql, values, DB_PAGE_BYTES);
}

cJSON *db_row_with(Db *db, const char *sql, const DbValue *values)
{
    g_autoptr(DbCursor) cursor = db_select_with(db, sql, values);
    return db_next(db, cursor) ? row_object(cursor) : NULL;
}
