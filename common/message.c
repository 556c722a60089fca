#include "spind/message.h"

#include "spind/fault.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static const guint8 MAGIC[] = {'S', 'P', 'D', PROTOCOL_VERSION};

static Message *wrap(cJSON *head)
{
    Message *message = g_new(Message, 1);
    *message = (Message){head, g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref)};
    return message;
}

Message *message_new(const char *type)
{
    Message *message = wrap(cJSON_CreateObject());
    if (type)
        json_set_text(message->head, "type", type);
    return message;
}

Message *message_new_error(const GError *error)
{
    Message *message = message_new(NULL);
    json_set_fault(json_set_object(message->head, "error"), error);
    return message;
}

void message_free(Message *message)
{
    if (!message)
        return;
    cJSON_Delete(message->head);
    g_ptr_array_unref(message->blobs);
    g_free(message);
}

cJSON *message_add_blob(Message *message, GBytes *blob)
{
    g_ptr_array_add(message->blobs, g_bytes_ref(blob));
    return cJSON_CreateNumber(message->blobs->len - 1);
}

GBytes *message_blob(const Message *message, const cJSON *index)
{
    bool valid = cJSON_IsNumber(index) && (guint)index->valueint < message->blobs->len;
    return valid ? message->blobs->pdata[index->valueint] : NULL;
}

cJSON *message_add_files(Message *message, Files *files)
{
    cJSON *listing = cJSON_CreateObject();
    files_each (file, files) {
        g_autoptr(GBytes) blob = blob_pack(file_content(file));
        cJSON_AddItemToObject(listing, file_path(file), message_add_blob(message, blob));
    }
    return listing;
}

Files *message_files(const Message *message, const cJSON *listing, GError **error)
{
    g_autoptr(Files) files = files_new();
    json_each (entry, listing) {
        GBytes *blob = message_blob(message, entry);
        if (!blob || !entry->string) {
            fault(error, FAULT_INPUT, "a message lists a file that it does not carry");
            return NULL;
        }
        g_autoptr(GBytes) content = blob_unpack(blob, error);
        if (!content)
            return NULL;
        files_put(files, entry->string, content);
    }
    return g_steal_pointer(&files);
}

static guint8 *put_size(guint8 *at, size_t size)
{
    guint32 big_endian = GUINT32_TO_BE(size);
    return mempcpy(at, &big_endian, sizeof big_endian);
}

static size_t get_size(const guint8 *at)
{
    guint32 big_endian;
    memcpy(&big_endian, at, sizeof big_endian);
    return GUINT32_FROM_BE(big_endian);
}

GBytes *message_encode(const Message *message)
{
    g_autofree char *head = json_print(message->head);
    size_t head_size = strlen(head), body_size = 0;
    for (guint i = 0; i < message->blobs->len; i++)
        body_size += sizeof(guint32) + g_bytes_get_size(message->blobs->pdata[i]);

    guint8 *frame = g_malloc(MESSAGE_PREFIX_SIZE + head_size + body_size);
    guint8 *at = mempcpy(frame, MAGIC, sizeof MAGIC);
    at = mempcpy(put_size(put_size(at, head_size), body_size), head, head_size);
    for (guint i = 0; i < message->blobs->len; i++) {
        size_t size;
        const void *data = g_bytes_get_data(message->blobs->pdata[i], &size);
        at = mempcpy(put_size(at, size), data, size);
    }
    return g_bytes_new_take(frame, at - frame);
}

size_t message_frame_size(const guint8 *prefix, MessageLimits limits, GError **error)
{
    size_t head = get_size(prefix + 4), whole = MESSAGE_PREFIX_SIZE + head + get_size(prefix + 8);
    if (memcmp(prefix, MAGIC, 3) != 0)
        return fault(error, FAULT_INPUT, "the other side does not speak spind's protocol");
    if (prefix[3] != PROTOCOL_VERSION)
        return fault(error, FAULT_INPUT,
                     "protocol version %d met version %d; use spinctl and spind of one release",
                     PROTOCOL_VERSION, prefix[3]);
    if (head > limits.head || whole > limits.whole)
        return fault(error, FAULT_LIMIT,
                     "a message is over the limit of %zu KiB of JSON or %zu MiB in all",
                     limits.head >> 10, limits.whole >> 20);
    return whole;
}

size_t message_head_size(GBytes *frame)
{
    return get_size((const guint8 *)g_bytes_get_data(frame, NULL) + 4);
}

/* Blobs that the head cannot name would only cost memory, so its size caps their number. */
static bool slice_blobs(Message *message, GBytes *frame, size_t head_size)
{
    size_t size, at = MESSAGE_PREFIX_SIZE + head_size;
    const guint8 *data = g_bytes_get_data(frame, &size);
    while (size - at >= sizeof(guint32) && message->blobs->len < head_size) {
        size_t length = get_size(data + at);
        at += sizeof(guint32);
        if (length == 0 || length > size - at)
            return false;
        g_ptr_array_add(message->blobs, g_bytes_new_from_bytes(frame, at, length));
        at += length;
    }
    return at == size;
}

Message *message_decode(GBytes *frame, GError **error)
{
    const guint8 *data = g_bytes_get_data(frame, NULL);
    const char *head = (const char *)data + MESSAGE_PREFIX_SIZE;
    size_t head_size = message_head_size(frame);
    bool valid = g_utf8_validate_len(head, head_size, NULL);
    g_autoptr(Message) message = wrap(valid ? cJSON_ParseWithLength(head, head_size) : NULL);
    if (cJSON_IsObject(message->head) && slice_blobs(message, frame, head_size))
        return g_steal_pointer(&message);
    fault(error, FAULT_INPUT, "a message is malformed");
    return NULL;
}

static bool transfer(int fd, guint8 *data, size_t size, bool sending, GError **error)
{
    while (size > 0) {
        ssize_t done = sending ? write(fd, data, size) : read(fd, data, size);
        if (done < 0 && errno == EINTR)
            continue;
        if (done <= 0)
            return fault(error, FAULT_UNAVAILABLE, "the connection to spind was lost%s%s",
                         done ? ": " : "", done ? g_strerror(errno) : "");
        data += done;
        size -= done;
    }
    return true;
}

bool message_send(int fd, const Message *message, GError **error)
{
    size_t size;
    g_autofree guint8 *frame = g_bytes_unref_to_data(message_encode(message), &size);
    return transfer(fd, frame, size, true, error);
}

Message *message_receive(int fd, GError **error)
{
    guint8 prefix[MESSAGE_PREFIX_SIZE];
    if (!transfer(fd, prefix, sizeof prefix, false, error))
        return NULL;
    size_t size = message_frame_size(prefix, TRUSTED_LIMITS, error);
    if (!size)
        return NULL;
    guint8 *data = g_malloc(size);
    g_autoptr(GBytes) frame = g_bytes_new_take(data, size);
    if (!transfer(fd, mempcpy(data, prefix, sizeof prefix), size - sizeof prefix, false, error))
        return NULL;
    return message_decode(frame, error);
}
