/* The database as the loop sees it: an action is handed to a thread that owns a connection, and the
 * loop is called back once it is committed. Each call is all or nothing. Writes that wait
 * together share one commit, and their callbacks keep their order. */
#pragma once

#include "store/db.h"

#include <uv.h>

typedef struct Store Store;

typedef enum {
    STORE_WRITE,   /* survives the daemon's death; after a power cut it may have to be redone */
    STORE_BULK,    /* one of many such writes: it waits a moment for the next to share its commit */
    STORE_DURABLE, /* a write that is synced before the callback */
    STORE_UPKEEP,  /* on the writing connection, outside any transaction */
    STORE_READ,    /* a user's query, on one snapshot */
    STORE_SEARCH,  /* one that may scan, so that no other kind of read queues behind it */
    STORE_FEED,    /* a read that a worker waits for, so it queues behind no query */
    STORE_SLOW,    /* a read that may take minutes */
} StoreMode;

/* Runs on a store thread. An error that stuck to `db` fails the call too. */
typedef bool StoreAction(Db *db, void *data, GError **error);
/* Runs on the loop. `error` is NULL on success. */
typedef void StoreDone(void *data, const GError *error);

/* For a call whose outcome nobody waits for. */
StoreDone store_free_data;

Store *store_open(uv_loop_t *loop, const char *path, GError **error);
void store_call(Store *store, StoreMode mode, StoreAction *action, StoreDone *done, void *data);
/* Finishes every call, those that callbacks make included. The loop then frees the store. */
void store_close(Store *store);
