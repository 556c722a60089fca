#include "store/blobs.h"

void blobs_hash(GBytes *blob, guint8 hash[HASH_SIZE])
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, g_bytes_get_data(blob, NULL), g_bytes_get_size(blob));
    g_checksum_get_digest(checksum, hash, &(size_t){HASH_SIZE});
}

gint64 blobs_put(Db *db, GBytes *blob)
{
    size_t size;
    const void *data = g_bytes_get_data(blob, &size);
    guint8 hash[HASH_SIZE];
    blobs_hash(blob, hash);
    gint64 id = db_int(db, "SELECT id FROM blobs WHERE hash = ?1", BYTES(hash, HASH_SIZE));
    return id ? id
              : db_insert(db, "INSERT INTO blobs (hash, size, data) VALUES (?1, ?2, ?3)",
                          BYTES(hash, HASH_SIZE), INT(blob_size(blob)), BYTES(data, size));
}

cJSON *blobs_attach(Db *db, DbCursor *cursor, Message *message)
{
    cJSON *listing = cJSON_CreateObject();
    while (db_next(db, cursor)) {
        g_autoptr(GBytes) blob = db_bytes(cursor, 1);
        cJSON_AddItemToObject(listing, db_text(cursor, 0), message_add_blob(message, blob));
    }
    return listing;
}
