/* A blob is content as one zstd frame. It is packed where it is made and unpacked where it is
 * used, so the daemon passes it on and stores it without ever looking inside. */
#pragma once

#include <glib.h>

#define MIB ((gint64)1 << 20)
#define BLOB_MAX_SIZE (128 * MIB)

GBytes *blob_pack(GBytes *content);

/* The size once unpacked, or -1 unless this is a frame of at most BLOB_MAX_SIZE. */
gint64 blob_size(GBytes *blob);

/* The content is followed by a NUL that its size does not count. */
GBytes *blob_unpack(GBytes *blob, GError **error);
