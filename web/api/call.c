#include "api/call.h"

#include "spind/grading.h"

#include <string.h>

#define LONGEST_TOKEN 100

Call call_new(Client *client, cJSON *args)
{
    return (Call){client, .named = cJSON_CreateObject(), .args = args, .files = files_new()};
}

void call_clear(Call *call)
{
    client_free(call->client);
    cJSON_Delete(call->named);
    cJSON_Delete(call->args);
    g_tree_unref(call->files);
    g_bytes_unref(call->reply);
    g_free(call->download);
}

bool call_reply(Call *call, cJSON *json)
{
    char *text = json_print(json);
    cJSON_Delete(json);
    return text && (call->reply = g_bytes_new_take(text, strlen(text)));
}

bool call_reply_text(Call *call, GString *json)
{
    return json && (call->reply = g_string_free_to_bytes(json));
}

bool call_download(Call *call, GBytes *content, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    call->download = g_strdup_vprintf(format, args);
    va_end(args);
    return (call->reply = content);
}

bool call_forward_keys(Call *call, Message *request, const char *const *keys, GError **error)
{
    for (; request && *keys; keys++)
        if (json_get(call->args, *keys))
            json_set_copy(request->head, *keys, json_get(call->args, *keys));
    return request && call_reply(call, client_ask(call->client, request, error));
}

cJSON *call_submit(Call *call, Submission *submission, GError **error)
{
    if (strlen(json_text_or_empty(call->args, "token")) > LONGEST_TOKEN) {
        fault(error, FAULT_INPUT, "a token may have at most %d bytes", LONGEST_TOKEN);
        return NULL;
    }
    if (json_text(call->args, "token"))
        json_set_copy(submission_head(submission), "token", json_get(call->args, "token"));
    g_autoptr(Message) reply = submission_send(submission, call->client, error);
    return reply ? g_steal_pointer(&reply->head) : NULL;
}

RunView *call_run(Call *call, const char *part, GError **error)
{
    g_autoptr(cJSON) name = run_view_parse_name(json_text(call->named, part), error);
    return name ? run_view_open(call->client, name, error) : NULL;
}

Message *call_run_request(const Call *call, const char *type, GError **error)
{
    return run_view_named_request(type, json_text(call->named, "run"), error);
}

void call_settings(const Call *call, RunSettings *settings)
{
    const cJSON *args = call->args;
    settings->label = g_strdup(json_text(args, "label"));
    settings->test = g_strdup(json_text(args, "test"));
    settings->search = g_strdup(json_text(args, "search"));
    settings->timeout = json_number(args, "timeout", settings->timeout);
    settings->depth = json_int(args, "depth", settings->depth);
    settings->no_cache = json_flag(args, "no_cache");
    settings->direct = json_flag(args, "direct");
    settings->fair = json_flag(args, "fair");
    if (cJSON_IsArray(json_get(args, "defines")) && json_first(json_get(args, "defines")))
        settings->defines = call_texts(call, "defines");
}

bool call_write_settings(const Call *call, cJSON *head, GError **error)
{
    const cJSON *defines = json_get(call->args, "defines");
    g_auto(RunSettings) settings = RUN_SETTINGS_INIT;
    call_settings(call, &settings);
    if (!run_settings_write(&settings, head, error))
        return false;
    /* That is how tasks, evidence and the daemon have them. */
    if (cJSON_IsObject(defines))
        json_set_copy(json_get(head, "options"), "defines", defines);
    return true;
}

bool call_number(const Call *call, const char *key, int *number, GError **error)
{
    const char *text = json_text(call->args, key);
    guint64 value = *number;
    if (text && !g_ascii_string_to_unsigned(text, 10, 0, G_MAXINT, &value, NULL))
        return fault(error, FAULT_INPUT, "\"%s\" must be a whole number", key);
    *number = value;
    return true;
}

char **call_texts(const Call *call, const char *key)
{
    g_autoptr(GStrvBuilder) texts = g_strv_builder_new();
    json_each (item, json_get(call->args, key))
        g_strv_builder_add(texts, item->valuestring);
    return g_strv_builder_end(texts);
}

bool call_check_path(const char *path, GError **error)
{
    return !path || g_str_equal(path, ".") || path_is_plain(path) ||
           fault(error, FAULT_INPUT, "%s: the path leaves its folder", path);
}

char **call_paths(const Call *call, GError **error)
{
    g_auto(GStrv) paths = call_texts(call, "paths");
    if (!*paths)
        return g_strdupv((char *[]){".", NULL});
    for (char **path = paths; *path; path++)
        if (!call_check_path(*path, error))
            return NULL;
    return g_steal_pointer(&paths);
}

cJSON *call_base64(GBytes *content)
{
    size_t size;
    const guchar *data = g_bytes_get_data(content, &size);
    g_autofree char *encoded = g_base64_encode(data, size);
    return cJSON_CreateString(encoded);
}

void call_add_texts(cJSON *reply, Files *files)
{
    cJSON *texts = json_set_object(reply, "files"), *others = json_set_array(reply, "not_text");
    files_each (file, files) {
        size_t size;
        const char *data = g_bytes_get_data(file_content(file), &size);
        if (g_str_equal(file_path(file), KEEP_ENTRY))
            continue;
        if (g_utf8_validate_len(data, size, NULL))
            cJSON_AddStringToObject(texts, file_path(file), size ? data : "");
        else
            json_append_text(others, file_path(file));
    }
}
