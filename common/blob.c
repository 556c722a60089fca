#include "spind/blob.h"

#include "spind/fault.h"

#include <zstd.h>

/* Entropy coding has a fixed cost, which is most of the time for a small file. */
#define SMALL_BYTES 16384
#define LEVEL_WITHOUT_ENTROPY_CODING (-1)
#define LEVEL 1

static void free_packer(void *context)
{
    ZSTD_freeCCtx(context);
}

static void free_unpacker(void *context)
{
    ZSTD_freeDCtx(context);
}

/* Setting up a context takes longer than a small file does, so each thread keeps its own. */
static ZSTD_CCtx *packer(void)
{
    static GPrivate kept = G_PRIVATE_INIT(free_packer);
    if (!g_private_get(&kept))
        g_private_set(&kept, ZSTD_createCCtx());
    return g_private_get(&kept);
}

static ZSTD_DCtx *unpacker(void)
{
    static GPrivate kept = G_PRIVATE_INIT(free_unpacker);
    if (!g_private_get(&kept))
        g_private_set(&kept, ZSTD_createDCtx());
    return g_private_get(&kept);
}

GBytes *blob_pack(GBytes *content)
{
    size_t size;
    const void *data = g_bytes_get_data(content, &size);
    size_t room = ZSTD_compressBound(size);
    void *frame = g_malloc(room);
    size_t used = ZSTD_compressCCtx(packer(), frame, room, data, size,
                                    size < SMALL_BYTES ? LEVEL_WITHOUT_ENTROPY_CODING : LEVEL);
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
    if (size < 0 || ZSTD_decompressDCtx(unpacker(), content, size, g_bytes_get_data(blob, NULL),
                                        g_bytes_get_size(blob)) != (size_t)size) {
        fault(error, FAULT_INPUT, "a file arrived damaged");
        return NULL;
    }
    content[size] = '\0';
    return g_bytes_new_take(g_steal_pointer(&content), size);
}
