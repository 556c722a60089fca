/* Each decided result is noted in catalog_backlog. A full shelf of them becomes a row of
 * `catalog`: an array of Entry, and their distinct names, each ended by a NUL. A search reads the
 * shelves from the newest run down and stops once none can improve its page; the backlog is packed
 * on the spot and read like any other shelf. Entries only narrow the search: a result counts once
 * its run's own row agrees. */
#include "store/catalog.h"

#include "store/name_pattern.h"

#include <string.h>

#define SHELF_ENTRIES 2048

typedef struct {
    guint32 run;  /* how far below the shelf's newest_run */
    guint32 task; /* how far above its first_task */
    guint32 uid, label_hash;
    guint32 slot;
    guint16 name;   /* an index into the names */
    guint16 status; /* its first letter */
} Entry;

typedef struct {
    gint64 newest_run, oldest_run, first_task;
    const Entry *entries;
    guint count;
    const char *names;
    size_t names_size;
} Shelf;

/* A shelf in the making, which owns its memory. */
typedef struct {
    Shelf shelf;
    char *newest_at;
    GArray *entries;
    GString *names;
} Packing;

static void packing_clear(Packing *packing)
{
    g_free(packing->newest_at);
    g_array_unref(packing->entries);
    g_string_free(packing->names, true);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Packing, packing_clear)

static guint32 hash_label(const char *label)
{
    /* Stored, so it must not change with a library's version. */
    guint32 hash = 2166136261;
    for (; label && *label; label++)
        hash = (hash ^ (guchar)*label) * 16777619;
    return hash;
}

static guint16 name_index(Packing *packing, GHashTable *known, const char *name)
{
    void *index;
    if (g_hash_table_lookup_extended(known, name, NULL, &index))
        return GPOINTER_TO_UINT(index);
    guint count = g_hash_table_size(known);
    g_hash_table_insert(known, g_strdup(name), GUINT_TO_POINTER(count));
    g_string_append_len(packing->names, name, strlen(name) + 1);
    return count;
}

static void pack_entries(Db *db, gint64 last, Packing *packing)
{
    enum { RUN, TASK, UID, LABEL, SLOT, NAME, STATUS, CREATED_AT };
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(DbCursor) row = db_select(
        db,
        "SELECT b.run_id, b.task_id, uid, label, b.slot, name || ifnull('/' || test, ''), status,"
        " created_at FROM catalog_backlog AS b"
        " CROSS JOIN runs ON runs.id = b.run_id AND outcome != 'pruned'"
        " CROSS JOIN tasks ON tasks.id = b.task_id"
        " CROSS JOIN results AS r ON (r.run_id, r.task_id, r.slot) = (b.run_id, b.task_id, b.slot)"
        " WHERE b.id <= ?1 AND status NOTNULL",
        INT(last));
    while (db_next(db, row)) {
        Entry entry = {packing->shelf.newest_run - sqlite3_column_int64(row, RUN),
                       sqlite3_column_int64(row, TASK) - packing->shelf.first_task,
                       sqlite3_column_int64(row, UID),
                       hash_label(db_text(row, LABEL)),
                       sqlite3_column_int(row, SLOT),
                       name_index(packing, known, db_text(row, NAME)),
                       (guchar)db_text(row, STATUS)[0]};
        g_array_append_val(packing->entries, entry);
        if (g_strcmp0(db_text(row, CREATED_AT), packing->newest_at) > 0) {
            g_free(packing->newest_at);
            packing->newest_at = g_strdup(db_text(row, CREATED_AT));
        }
    }
}

void catalog_note(Db *db, gint64 run, gint64 task, int slot)
{
    db_change(db, "INSERT INTO catalog_backlog VALUES (NULL, ?1, ?2, ?3)", INT(run), INT(task),
              INT(slot));
}

/* The last id of the backlog's first shelf. */
static gint64 end_of_shelf(Db *db)
{
    return db_int(db, "SELECT min(id) FROM catalog_backlog") + SHELF_ENTRIES - 1;
}

static Packing pack(Db *db, gint64 last)
{
    g_autoptr(cJSON) bounds = db_row(db,
                                     "SELECT max(run_id) AS newest, min(run_id) AS oldest,"
                                     " min(task_id) AS task FROM catalog_backlog WHERE id <= ?1",
                                     INT(last));
    Packing packing = {
        .shelf = {.newest_run = json_int(bounds, "newest", 0),
                  .oldest_run = json_int(bounds, "oldest", 0),
                  .first_task = json_int(bounds, "task", 0)},
        .entries = g_array_new(false, false, sizeof(Entry)),
        .names = g_string_new(NULL),
    };
    pack_entries(db, last, &packing);
    packing.shelf.entries = (Entry *)packing.entries->data;
    packing.shelf.count = packing.entries->len;
    packing.shelf.names = packing.names->str;
    packing.shelf.names_size = packing.names->len;
    return packing;
}

void catalog_file(Db *db)
{
    for (gint64 last;
         last = end_of_shelf(db), db_int(db, "SELECT max(id) FROM catalog_backlog") >= last;) {
        g_auto(Packing) packing = pack(db, last);
        const Shelf *shelf = &packing.shelf;
        if (shelf->count)
            db_change(db, "INSERT INTO catalog VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6)",
                      INT(shelf->newest_run), INT(shelf->oldest_run), INT(shelf->first_task),
                      TEXT(packing.newest_at), BYTES(shelf->entries, shelf->count * sizeof(Entry)),
                      BYTES(shelf->names, shelf->names_size));
        db_change(db, "DELETE FROM catalog_backlog WHERE id <= ?1", INT(last));
    }
}

/* From the columns newest_run, first_task, entries and names; valid until the cursor moves. */
static Shelf shelf_at(DbCursor *row, bool with_names)
{
    Shelf shelf = {.newest_run = sqlite3_column_int64(row, 0),
                   .first_task = sqlite3_column_int64(row, 1),
                   .entries = sqlite3_column_blob(row, 2)};
    shelf.count = sqlite3_column_bytes(row, 2) / sizeof(Entry);
    if (with_names) {
        shelf.names = sqlite3_column_blob(row, 3);
        shelf.names_size = sqlite3_column_bytes(row, 3);
    }
    return shelf;
}

/* SQLite does not align a short blob. */
static Entry entry_at(const Shelf *shelf, guint index)
{
    Entry entry;
    memcpy(&entry, (const char *)shelf->entries + index * sizeof entry, sizeof entry);
    return entry;
}

static ResultKey key_of(const Shelf *shelf, Entry entry)
{
    return (ResultKey){shelf->newest_run - entry.run, shelf->first_task + entry.task, entry.slot};
}

static int compare_keys(const void *first, const void *second)
{
    const ResultKey *a = first, *b = second;
    return a->run != b->run     ? (a->run > b->run ? -1 : 1)
           : a->task != b->task ? (a->task < b->task ? -1 : 1)
                                : a->slot - b->slot;
}

typedef struct {
    Db *db;
    const CatalogQuery *query;
    NamePattern *pattern; /* NULL for any name */
    guint32 label_hash;
    GArray *found; /* the best so far, in order */
} Search;

static bool could_improve(const Search *search, const ResultKey *key)
{
    guint limit = search->query->limit;
    return search->found->len < limit ||
           compare_keys(key, &g_array_index(search->found, ResultKey, limit - 1)) < 0;
}

static bool run_agrees(const Search *search, gint64 run)
{
    return db_int(search->db,
                  "SELECT 1 FROM runs WHERE id = ?1 AND outcome != 'pruned'"
                  " AND (?2 IS NULL OR label = ?2) AND created_at >= ifnull(?3, '')",
                  INT(run), TEXT(search->query->label), TEXT(search->query->since));
}

/* The entries that pass every filter but the name's. */
static guint select_entries(const Search *search, const Shelf *shelf, Entry *selected)
{
    const CatalogQuery *query = search->query;
    guint count = 0;
    for (guint i = 0; i < shelf->count; i++) {
        Entry entry = entry_at(shelf, i);
        if ((query->uid >= 0 && entry.uid != query->uid) ||
            (query->label && entry.label_hash != search->label_hash) ||
            (query->status && entry.status != query->status[0]))
            continue;
        ResultKey key = key_of(shelf, entry);
        if ((!query->after.run || compare_keys(&query->after, &key) < 0) &&
            could_improve(search, &key))
            selected[count++] = entry;
    }
    return count;
}

static guint keep_matching(const NamePattern *pattern, const Shelf *shelf, Entry *entries,
                           guint count)
{
    if (!name_pattern_may_occur(pattern, shelf->names, shelf->names_size))
        return 0;
    const char *names[SHELF_ENTRIES];
    enum { UNTRIED, MATCHES, DIFFERS } answers[SHELF_ENTRIES] = {UNTRIED};
    guint known = 0, kept = 0;
    for (size_t at = 0; at < shelf->names_size; at += strlen(shelf->names + at) + 1)
        names[known++] = shelf->names + at;
    for (guint i = 0; i < count; i++) {
        guint16 name = entries[i].name;
        if (name < known && answers[name] == UNTRIED)
            answers[name] = name_pattern_matches(pattern, names[name]) ? MATCHES : DIFFERS;
        if (answers[name] == MATCHES)
            entries[kept++] = entries[i];
    }
    return kept;
}

static void search_shelf(Search *search, const Shelf *shelf)
{
    Entry entries[SHELF_ENTRIES];
    guint count = select_entries(search, shelf, entries);
    if (count && search->pattern)
        count = keep_matching(search->pattern, shelf, entries, count);
    gint64 run = 0;
    bool agrees = false;
    for (guint i = 0; i < count; i++) {
        ResultKey key = key_of(shelf, entries[i]);
        if (key.run != run)
            agrees = run_agrees(search, run = key.run);
        if (agrees)
            g_array_append_val(search->found, key);
    }
    if (count) {
        g_array_sort(search->found, compare_keys);
        g_array_set_size(search->found, MIN(search->found->len, search->query->limit));
    }
}

static void search_stored_shelf(Search *search, gint64 id)
{
    g_autoptr(DbCursor) row = db_select(
        search->db,
        search->pattern ? "SELECT newest_run, first_task, entries, names FROM catalog WHERE id = ?1"
                        : "SELECT newest_run, first_task, entries FROM catalog WHERE id = ?1",
        INT(id));
    if (db_next(search->db, row)) {
        Shelf shelf = shelf_at(row, search->pattern);
        search_shelf(search, &shelf);
    }
}

GArray *catalog_search(Db *db, const CatalogQuery *query)
{
    g_autoptr(NamePattern) pattern = query->glob ? name_pattern_new(query->glob) : NULL;
    Search search = {db, query, pattern, hash_label(query->label),
                     g_array_new(false, false, sizeof(ResultKey))};
    g_auto(Packing) backlog = pack(db, end_of_shelf(db));
    search_shelf(&search, &backlog.shelf);

    g_autoptr(DbCursor) row =
        db_select(db,
                  "SELECT id, newest_run, first_task FROM catalog INDEXED BY catalog_by_age"
                  " WHERE (?1 = 0 OR oldest_run <= ?1) AND newest_at >= ifnull(?2, '')"
                  " ORDER BY newest_run DESC, first_task",
                  INT(query->after.run), TEXT(query->since));
    while (db_next(db, row) &&
           could_improve(&search, &(ResultKey){sqlite3_column_int64(row, 1),
                                               sqlite3_column_int64(row, 2), 0}))
        search_stored_shelf(&search, sqlite3_column_int64(row, 0));
    return search.found;
}

static bool holds_pruned(Db *db, const Shelf *shelf)
{
    gint64 previous = 0;
    for (guint i = 0; i < shelf->count; i++) {
        gint64 run = key_of(shelf, entry_at(shelf, i)).run;
        if (run != previous &&
            db_int(db, "SELECT outcome = 'pruned' FROM runs WHERE id = ?1", INT(run)))
            return true;
        previous = run;
    }
    return false;
}

/* A shelf that merely spans a pruned run must stay, or it would be filed again for ever. */
static bool return_to_backlog(Db *db, gint64 id)
{
    g_autoptr(DbCursor) row =
        db_select(db, "SELECT newest_run, first_task, entries FROM catalog WHERE id = ?1", INT(id));
    Shelf shelf = db_next(db, row) ? shelf_at(row, false) : (Shelf){0};
    if (!holds_pruned(db, &shelf))
        return false;
    for (guint i = 0; i < shelf.count; i++) {
        ResultKey key = key_of(&shelf, entry_at(&shelf, i));
        db_change(db,
                  "INSERT INTO catalog_backlog SELECT NULL, id, ?2, ?3 FROM runs"
                  " WHERE id = ?1 AND outcome != 'pruned'",
                  INT(key.run), INT(key.task), INT(key.slot));
    }
    return true;
}

bool catalog_forget_pruned(Db *db, gint64 *position)
{
    gint64 id = db_int(db, "SELECT min(id) FROM catalog WHERE id > ?1", INT(*position));
    if (!id)
        return false;
    if (db_int(db,
               "SELECT 1 FROM catalog CROSS JOIN runs ON runs.id BETWEEN oldest_run AND newest_run"
               " WHERE catalog.id = ?1 AND +outcome = 'pruned'",
               INT(id)) &&
        return_to_backlog(db, id)) {
        db_change(db, "DELETE FROM catalog WHERE id = ?1", INT(id));
        catalog_file(db);
    }
    *position = id;
    return true;
}
