#include "spind/blob.h"

#include "spind/fault.h"

#include <zstd.h>

#define FASTEST_LEVEL 1

GBytes *blob_pack(GBytes *content)
{
    size_t size;
    const void *data = g_bytes_get_data(content, &size);
    size_t room = ZSTD_compressBound(size);
    void *frame = g_malloc(room);
    size_t used = ZSTD_compress(frame, room, data, size, FASTEST_LEVEL);
    if (ZSTD_isError(used))
        g_error("zstd: %s", ZSTD_getErrorName(used));
    return g_bytes_new_take(g_realloc(frame, used), used);
}

gint64 blob_size(GBytes *blob)
{
    unsigned long long size =
        ZSTD_getFrameContentSize(g_bytes_get_data(blob, NULL), g_bytes_get_size(blob));
    return size <= BLOB_MAX_SIZE ? (gint64)size : -1;
}

GBytes *blob_unpack(GBytes *blob, GError **error)
{
    gint64 size = blob_size(blob);
    g_autofree char *content = g_malloc(MAX(size, 0) + 1);
    if (size < 0 || ZSTD_decompress(content, size, g_bytes_get_data(blob, NULL),
                                    g_bytes_get_size(blob)) != (size_t)size) {
        fault(error, FAULT_INPUT, "a file arrived damaged");
        return NULL;
    }
    content[size] = '\0';
    return g_bytes_new_take(g_steal_pointer(&content), size);
}
