#include "grading/assignments.h"

static Message *request_about(const char *type, const char *name)
{
    Message *request = message_new(type);
    json_set_text(request->head, "name", name);
    return request;
}

Message *assignments_call(Client *client, const char *type, const char *name, GError **error)
{
    g_autoptr(Message) request = request_about(type, name);
    return client_call(client, request, error);
}

static Files *fetch_files(Client *client, const Message *request, GError **error)
{
    g_autoptr(Message) reply = client_call(client, request, error);
    return reply ? message_files(reply, json_get(reply->head, "files"), error) : NULL;
}

Rubric *assignments_rubric(Client *client, const char *type, const char *name, GError **error)
{
    g_autoptr(Message) request = request_about(type, name);
    g_autoptr(Files) files = fetch_files(client, request, error);
    return files ? rubric_of_files(files, error) : NULL;
}

static cJSON *describe(const cJSON *row)
{
    static const char *const RECEIPT_KEYS[] = {"run", "time", "hash", "late"};
    cJSON *extra = cJSON_CreateObject();
    json_set_copy(extra, "uid", json_get(row, "uid"));
    cJSON *receipt = json_set_object(extra, "handin");
    for (size_t i = 0; i < G_N_ELEMENTS(RECEIPT_KEYS); i++)
        json_set_copy(receipt, RECEIPT_KEYS[i], json_get(row, RECEIPT_KEYS[i]));
    gint64 last = json_int(row, "last_run", 0);
    if (last != json_int(row, "run", 0)) {
        g_autofree char *note = g_strdup_printf(
            "a late hand-in, run %" G_GINT64_FORMAT ", is kept but not marked", last);
        json_append_text(json_set_array(extra, "notes"), note);
    }
    return extra;
}

Class *assignments_class(Client *client, const char *name, bool latest, GHashTable *extras,
                         GError **error)
{
    g_autoptr(Message) request = request_about("handins", name);
    json_set_flag(request->head, "latest", latest);
    g_autoptr(Message) reply = client_call(client, request, error);
    if (!reply)
        return NULL;
    g_autoptr(Class) class = class_new();
    json_each (row, json_get(reply->head, "rows")) {
        g_autoptr(Message) fetch = message_new("files");
        json_set_copy(fetch->head, "run", json_get(row, "run"));
        json_set_copy(fetch->head, "task_id", json_get(row, "task_id"));
        g_autoptr(Files) files = fetch_files(client, fetch, error);
        if (!files)
            return NULL;
        Student *student = class_add(class, json_text(row, "student"));
        work_free(student->work);
        student->work = work_of_files(files);
        student->late = json_flag(row, "late");
        g_hash_table_insert(extras, student, describe(row));
    }
    class_sort(class);
    return g_steal_pointer(&class);
}
