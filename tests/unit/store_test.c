#include "spind/fault.h"
#include "spind/files.h"
#include "store/migrate.h"
#include "store/store.h"

#define HEADER "PRAGMA application_id = 0x53504E44; "
#define FIRST HEADER "PRAGMA user_version = 1; CREATE TABLE t (a)"
#define THIRD HEADER "PRAGMA user_version = 3; CREATE TABLE t (a, b, c)"
#define STEPS(...) ((Migration *const[]){__VA_ARGS__})

static void add_b(Db *db)
{
    db_script(db, "ALTER TABLE t ADD b");
}

static void add_c(Db *db)
{
    db_script(db, "ALTER TABLE t ADD c DEFAULT 1");
}

static void empty_and_fail(Db *db)
{
    db_script(db, "DELETE FROM t; no such statement");
}

static Db *first_format(void)
{
    Db *db = db_open(":memory:", true, NULL);
    g_assert_true(migrate(db, FIRST, STEPS(NULL), NULL));
    db_change(db, "INSERT INTO t VALUES (41)");
    return db;
}

static void migration_keeps_the_rows(void)
{
    g_autoptr(Db) db = first_format();
    g_assert_true(migrate(db, THIRD, STEPS(add_b, add_c, NULL), NULL));
    g_assert_cmpint(db_int(db, "SELECT a + c FROM t"), ==, 42);
    g_assert_cmpint(db_int(db, "PRAGMA user_version"), ==, 3);
}

static void failed_migration_changes_nothing(void)
{
    g_autoptr(Db) db = first_format();
    g_assert_false(migrate(db, THIRD, STEPS(add_b, empty_and_fail, NULL), NULL));
    g_assert_cmpint(db_int(db, "SELECT a FROM t"), ==, 41);
    g_assert_cmpint(db_int(db, "PRAGMA user_version"), ==, 1);
}

static void later_and_foreign_databases_are_refused(void)
{
    const char *const cases[][2] = {{THIRD, "*later spind*"},
                                    {"CREATE TABLE x (y)", "*not written*"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Db) db = db_open(":memory:", true, NULL);
        g_autoptr(GError) error = NULL;
        db_script(db, cases[i][0]);
        g_assert_false(migrate(db, FIRST, STEPS(NULL), &error));
        g_assert_true(g_pattern_match_simple(cases[i][1], error->message));
    }
}

typedef struct {
    int uid;
    bool refuses, fills_disk;
    bool committed;
} Write;

static bool write_user(Db *db, void *data, GError **error)
{
    Write *write = data;
    db_change(db, "INSERT INTO users (uid, name) VALUES (?1, 'u')", INT(write->uid));
    if (write->fills_disk) {
        db_script(db, "PRAGMA max_page_count = 1");
        db_change(db, "UPDATE users SET name = zeroblob(1000000)");
    }
    return !write->refuses || fault(error, FAULT_INPUT, "refused");
}

static void note_outcome(void *data, const GError *error)
{
    ((Write *)data)->committed = !error;
}

static void a_write_is_stored_exactly_if_it_is_confirmed(void)
{
    g_autofree char *folder = g_dir_make_tmp("store-XXXXXX", NULL);
    g_autofree char *path = g_build_filename(folder, "spind.db", NULL);
    Store *store = store_open(uv_default_loop(), path, NULL);
    Write writes[40];
    for (int i = 0; i < 40; i++) {
        writes[i] = (Write){i, .refuses = i % 3 == 0, .fills_disk = i == 20};
        store_call(store, i % 7 ? STORE_WRITE : STORE_DURABLE, write_user, note_outcome,
                   &writes[i]);
    }
    store_close(store);
    uv_run(uv_default_loop(), UV_RUN_DEFAULT);

    g_autoptr(Db) db = db_open(path, true, NULL);
    for (int i = 0; i < 40; i++) {
        g_assert_cmpint(db_int(db, "SELECT count(*) FROM users WHERE uid = ?1", INT(i)), ==,
                        writes[i].committed);
        g_assert_false(writes[i].committed && (writes[i].refuses || writes[i].fills_disk));
    }
    g_assert_true(writes[1].committed && writes[38].committed);
    folder_remove(folder);
}

#define ADD(test) g_test_add_func("/store/" #test, test)

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ADD(migration_keeps_the_rows);
    ADD(failed_migration_changes_nothing);
    ADD(later_and_foreign_databases_are_refused);
    ADD(a_write_is_stored_exactly_if_it_is_confirmed);
    return g_test_run();
}
