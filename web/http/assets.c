#include "http/assets.h"

#include "spind/files.h"

static const char *type_of(const char *path)
{
    static const char *const TYPES[][2] = {{".html", "text/html; charset=utf-8"},
                                           {".js", "text/javascript; charset=utf-8"},
                                           {".css", "text/css; charset=utf-8"},
                                           {".json", JSON_TYPE},
                                           {".svg", "image/svg+xml"}};
    for (size_t i = 0; i < G_N_ELEMENTS(TYPES); i++)
        if (path_has_extension(path, TYPES[i][0]))
            return TYPES[i][1];
    return TEXT_TYPE;
}

/* One for all, since they change together. */
static void *make_tag(G_GNUC_UNUSED void *unused)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_MD5);
    for (const Asset *asset = ASSETS; asset->path; asset++)
        g_checksum_update(sum, (const guchar *)asset->start, asset->end - asset->start);
    return g_strdup_printf("W/\"%s\"", g_checksum_get_string(sum));
}

Response asset_response(struct MHD_Connection *connection, const char *path)
{
    static GOnce once = G_ONCE_INIT;
    const char *tag = g_once(&once, make_tag, NULL);
    const Asset *asset = ASSETS;
    while (asset->path && !g_str_equal(asset->path, g_str_equal(path, "/") ? "/index.html" : path))
        asset++;
    if (!asset->path)
        return response_refusal(MHD_HTTP_NOT_FOUND, "input", "there is no such page");
    g_autoptr(GBytes) content = g_bytes_new_static(asset->start, asset->end - asset->start);
    bool is_known = g_strcmp0(request_header(connection, "If-None-Match"), tag) == 0;
    Response response =
        response_new(is_known ? MHD_HTTP_NOT_MODIFIED : MHD_HTTP_OK, type_of(asset->path), content);
    MHD_add_response_header(response.body, "ETag", tag);
    return response;
}
