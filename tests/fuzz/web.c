/* What spind-web reads itself: a request's path and body. */
#include "targets.h"

#include "upload/body.h"

#include <string.h>

/* The path below /api/, a NUL, and the body. */
void fuzz_request(GBytes *input)
{
    const char *path = fuzz_part(input, 0);
    size_t size = g_bytes_get_size(input), start = MIN(strlen(path) + 1, size);
    g_autoptr(GBytes) body = g_bytes_new_from_bytes(input, start, size - start);
    Call call = call_new(client_new("unused"), cJSON_CreateObject());
    const Route *route = routes_find(POST, path, call.named);
    json_each (part, call.named)
        g_assert_true(*part->valuestring);
    if (route && body_read(&call, route, body, true, NULL)) {
        g_autoptr(cJSON) head = cJSON_CreateObject();
        call_write_settings(&call, head, NULL);
        g_auto(GStrv) paths = call_paths(&call, NULL);
        for (char **each = paths; each && *each; each++)
            g_assert_true(**each != '/' && !strstr(*each, "/../"));
        g_assert_true(route->upload || !g_tree_nnodes(call.files));
    }
    call_clear(&call);
}
