#include "upload/body.h"

#include "api/arguments.h"
#include "spind/json_file.h"

#include <string.h>

#define LONGEST_PATH 1024

static bool read_json(Call *call, const char *text, size_t size, GError **error)
{
    g_autoptr(GBytes) content = g_string_free_to_bytes(g_string_new_len(text, size));
    cJSON *args = json_file_parse(content, "the request", error);
    if (!args)
        return false;
    cJSON_Delete(call->args);
    call->args = args;
    return true;
}

static bool take_texts(const cJSON *listing, Files *files, GError **error)
{
    if (cJSON_GetArraySize(listing) > UPLOAD_MOST_FILES)
        return fault(error, FAULT_LIMIT, "an upload may have at most %d files", UPLOAD_MOST_FILES);
    json_each (file, listing) {
        if (strlen(file->string) > LONGEST_PATH)
            return fault(error, FAULT_LIMIT, "a path may have at most %d bytes", LONGEST_PATH);
        if (cJSON_IsString(file))
            files_put_text(files, file->string, file->valuestring);
    }
    return true;
}

static bool take_attachments(const cJSON *args, GBytes *body, size_t at, Files *files,
                             GError **error)
{
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    json_each (file, json_get(args, "files"))
        g_hash_table_insert(listed, file->string, file);
    json_each (path, json_get(args, "attached")) {
        const cJSON *file = g_hash_table_lookup(listed, path->valuestring);
        gint64 size = json_int(file, "size", -1);
        if (size < 0 || (size_t)size > g_bytes_get_size(body) - at)
            return fault(error, FAULT_INPUT, "an attached file is not listed, or is cut short");
        g_autoptr(GBytes) content = g_bytes_new_from_bytes(body, at, size);
        files_put(files, path->valuestring, content);
        at += size;
    }
    return (at == g_bytes_get_size(body) &&
            g_tree_nnodes(files) == (int)g_hash_table_size(listed)) ||
           fault(error, FAULT_INPUT, "each file must be a text, or attached with its \"size\"");
}

/* What stands in a file's way is another of the user's files, or its own name. */
static bool write_files(Files *files, GError **error)
{
    g_autoptr(GError) failure = NULL;
    return files_write(files, ".", &failure) ||
           fault(error,
                 g_error_matches(failure, G_FILE_ERROR, G_FILE_ERROR_NOSPC) ? FAULT_LIMIT
                                                                            : FAULT_INPUT,
                 "%s", failure->message);
}

bool body_read(Call *call, const Route *route, GBytes *body, bool has_attachments, GError **error)
{
    size_t size;
    const char *text = g_bytes_get_data(body, &size);
    const char *newline = has_attachments && size ? memchr(text, '\n', size) : NULL;
    size_t head_size = newline ? (size_t)(newline + 1 - text) : size;
    return (!size || read_json(call, text, head_size, error)) &&
           arguments_check(route, call->args, error) &&
           take_texts(json_get(call->args, "files"), call->files, error) &&
           take_attachments(call->args, body, head_size, call->files, error);
}

bool body_unpack(Call *call, const Route *route, int fd, bool has_attachments, GError **error)
{
    g_autoptr(GMappedFile) mapped = g_mapped_file_new_from_fd(fd, false, error);
    g_autoptr(GBytes) body = mapped ? g_mapped_file_get_bytes(mapped) : NULL;
    return body && body_read(call, route, body, has_attachments, error) &&
           write_files(call->files, error);
}
