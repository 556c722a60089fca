/* One SQLite connection, for one thread. Statements are prepared once and found again by their
 * text. The first error sticks: later calls do nothing and find nothing until db_check takes it,
 * so a sequence of statements needs one check, not one each. */
#pragma once

#include "spind/json.h"

#include <sqlite3.h>

#define DB_PAGE_BYTES (1 << 20)

typedef struct Db Db;

typedef struct {
    enum { DB_END, DB_NULL, DB_INT, DB_REAL, DB_TEXT, DB_BYTES, DB_JSON } type;
    gint64 number; /* or the size of the bytes */
    double real;
    const void *pointer; /* NULL is bound as NULL */
} DbValue;

#define INT(value) ((DbValue){.type = DB_INT, .number = (value)})
#define REAL(value) ((DbValue){.type = DB_REAL, .real = (value)})
#define TEXT(value) ((DbValue){.type = DB_TEXT, .pointer = (value)})
#define JSON(value) ((DbValue){.type = DB_JSON, .pointer = (value)})
#define BYTES(data, size) ((DbValue){.type = DB_BYTES, .number = (size), .pointer = (data)})
DbValue db_id(gint64 id);           /* 0 is NULL */
DbValue db_number(double number);   /* NAN is NULL */
DbValue db_flag(const cJSON *flag); /* anything but true or false is NULL */

/* A query is its SQL and then the values of ?1, ?2, ... */
#define DB_QUERY(sql, ...) (sql), ((const DbValue[]){__VA_ARGS__ __VA_OPT__(, ){.type = DB_END}})

/* Returns the number of rows changed. */
#define db_change(db, ...) db_change_with(db, DB_QUERY(__VA_ARGS__))
/* Returns the new row's id, or 0. */
#define db_insert(db, ...) db_insert_with(db, DB_QUERY(__VA_ARGS__))
/* The first column of the first row, or 0. */
#define db_int(db, ...) db_int_with(db, DB_QUERY(__VA_ARGS__))
/* The same, parsed as JSON; or NULL. */
#define db_value(db, ...) db_value_with(db, DB_QUERY(__VA_ARGS__))
/* An array of objects keyed by column name. A column named "x:flag" becomes the Boolean x, and
 * one named "x:json" is parsed. */
#define db_rows(db, ...) db_rows_with(db, DB_QUERY(__VA_ARGS__))
/* The same, but it stops once the rows hold DB_PAGE_BYTES of text. */
#define db_page(db, ...) db_page_with(db, DB_QUERY(__VA_ARGS__))
/* The first such object, or NULL. */
#define db_row(db, ...) db_row_with(db, DB_QUERY(__VA_ARGS__))
/* A cursor for db_next. Declare it g_autoptr; the same SQL must not run again until it is gone. */
#define db_select(db, ...) db_select_with(db, DB_QUERY(__VA_ARGS__))

typedef sqlite3_stmt DbCursor;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DbCursor, sqlite3_reset)

int db_change_with(Db *db, const char *sql, const DbValue *values);
gint64 db_insert_with(Db *db, const char *sql, const DbValue *values);
gint64 db_int_with(Db *db, const char *sql, const DbValue *values);
cJSON *db_rows_with(Db *db, const char *sql, const DbValue *values);
cJSON *db_page_with(Db *db, const char *sql, const DbValue *values);
cJSON *db_row_with(Db *db, const char *sql, const DbValue *values);
cJSON *db_value_with(Db *db, const char *sql, const DbValue *values);
DbCursor *db_select_with(Db *db, const char *sql, const DbValue *values);

bool db_next(Db *db, DbCursor *cursor);
/* Valid until the next step. */
const char *db_text(DbCursor *cursor, int column);
double db_real(DbCursor *cursor, int column); /* NULL is NAN */
cJSON *db_json(DbCursor *cursor, int column); /* parsed; NULL stays NULL */
GBytes *db_bytes(DbCursor *cursor, int column);

/* Any number of statements, not kept. */
void db_script(Db *db, const char *sql);
/* Folds the write-ahead log into the database and empties it, unless a reader is in the way. */
void db_checkpoint(Db *db);
/* Takes the error that stuck. A full, failing or locked disk is FAULT_UNAVAILABLE. */
bool db_check(Db *db, GError **error);

Db *db_open(const char *path, bool writable, GError **error);
sqlite3 *db_handle(Db *db);
void db_close(Db *db);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Db, db_close)
