/* Blobs, stored once by hash. */
#pragma once

#include "spind/message.h"
#include "store/db.h"

#define HASH_SIZE 32

void blobs_hash(GBytes *blob, guint8 hash[HASH_SIZE]);
gint64 blobs_put(Db *db, GBytes *blob);
/* Adds to the message the rows of a cursor over (name, blob data), and returns their listing. */
cJSON *blobs_attach(Db *db, DbCursor *cursor, Message *message);
