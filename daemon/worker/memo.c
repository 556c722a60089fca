#include "worker/memo.h"

#define MOST_BYTES (48 * MIB)

struct Memo {
    GHashTable *entries; /* Entry by key */
    size_t bytes;
};

typedef struct {
    void *value;
    GDestroyNotify release;
} Entry;

static void entry_free(void *data)
{
    Entry *entry = data;
    entry->release(entry->value);
    g_free(entry);
}

Memo *memo_new(void)
{
    Memo *memo = g_new0(Memo, 1);
    memo->entries = g_hash_table_new_full(g_bytes_hash, g_bytes_equal,
                                          (GDestroyNotify)g_bytes_unref, entry_free);
    return memo;
}

void memo_free(Memo *memo)
{
    g_hash_table_unref(memo->entries);
    g_free(memo);
}

void memo_trim(Memo *memo)
{
    if (memo->bytes > MOST_BYTES) {
        g_hash_table_remove_all(memo->entries);
        memo->bytes = 0;
    }
}

static GBytes *key_for(const Job *job, GBytes *content)
{
    g_autofree char *options = json_print(job->options);
    GString *key = g_string_new(NULL);
    g_string_printf(key, "%" G_GINT64_FORMAT " %d %s\n", json_int(job->request->head, "uid", -1),
                    job->memory_mb, options ? options : "");
    g_string_append_len(key, g_bytes_get_data(content, NULL), g_bytes_get_size(content));
    return g_string_free_to_bytes(key);
}

void *memo_find(const Job *job, GBytes *content)
{
    g_autoptr(GBytes) key = key_for(job, content);
    const Entry *entry = g_hash_table_lookup(job->site->memo->entries, key);
    return entry ? entry->value : NULL;
}

void memo_keep(const Job *job, GBytes *content, void *value, GDestroyNotify release)
{
    g_hash_table_insert(job->site->memo->entries, key_for(job, content),
                        g_memdup2(&(Entry){value, release}, sizeof(Entry)));
    memo_charge(job, g_bytes_get_size(content));
}

void memo_charge(const Job *job, size_t bytes)
{
    job->site->memo->bytes += bytes;
}
