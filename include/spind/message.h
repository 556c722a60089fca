/* What travels between client and daemon, and between daemon and worker: a JSON head and any
 * number of blobs, which the head names by index. docs/protocol.md gives the bytes. */
#pragma once

#include "spind/blob.h"
#include "spind/files.h"
#include "spind/json.h"

#define PROTOCOL_VERSION 1
#define MESSAGE_PREFIX_SIZE 12

typedef struct {
    cJSON *head;
    GPtrArray *blobs; /* of GBytes */
} Message;

typedef struct {
    size_t head, whole; /* bytes */
} MessageLimits;

/* The daemon parses a client's head, and cJSON can take 40 times its size. */
#define REQUEST_LIMITS ((MessageLimits){MIB / 2, 160 * MIB})
#define TRUSTED_LIMITS ((MessageLimits){128 * MIB, 1024 * MIB})

/* `type` may be NULL, as in a reply. */
Message *message_new(const char *type);
Message *message_new_error(const GError *error);
void message_free(Message *message);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Message, message_free)

/* Adds a reference to the blob and returns its index as a JSON number. */
cJSON *message_add_blob(Message *message, GBytes *blob);
/* The blob that a JSON number names, or NULL. */
GBytes *message_blob(const Message *message, const cJSON *index);

/* Packs the files into blobs and returns the object {path: index}. */
cJSON *message_add_files(Message *message, Files *files);
/* The reverse; an absent `listing` gives an empty set. */
Files *message_files(const Message *message, const cJSON *listing, GError **error);

GBytes *message_encode(const Message *message);
/* The size of the whole frame that starts with these MESSAGE_PREFIX_SIZE bytes; 0 on error. */
size_t message_frame_size(const guint8 *prefix, MessageLimits limits, GError **error);
size_t message_head_size(GBytes *frame);
/* The blobs share the frame's memory. */
Message *message_decode(GBytes *frame, GError **error);

/* Blocking forms. A closed or broken stream is FAULT_UNAVAILABLE. */
bool message_send(int fd, const Message *message, GError **error);
Message *message_receive(int fd, GError **error);
