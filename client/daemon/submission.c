#include "daemon/submission.h"

#include <string.h>

/* A message is closed once it passes either size, which leaves room for one more task. */
#define HEAD_BYTES (128 << 10)
#define BODY_BYTES (4 * MIB)

struct Submission {
    const char *type;
    cJSON *head;
    GPtrArray *messages; /* `add` messages; tasks go into the last */
    GHashTable *indexes; /* of the last one's blobs, by their content's address */
    size_t head_bytes, body_bytes;
};

static void begin_message(Submission *submission)
{
    Message *message = message_new("add");
    json_set_array(message->head, "tasks");
    g_ptr_array_add(submission->messages, message);
    g_hash_table_remove_all(submission->indexes);
    submission->head_bytes = submission->body_bytes = 0;
}

static Message *last_message(const Submission *submission)
{
    return submission->messages->pdata[submission->messages->len - 1];
}

Submission *submission_new(const char *type)
{
    Submission *submission = g_new(Submission, 1);
    *submission = (Submission){
        .type = type,
        .head = cJSON_CreateObject(),
        .messages = g_ptr_array_new_with_free_func((GDestroyNotify)message_free),
        .indexes = g_hash_table_new_full(NULL, NULL, (GDestroyNotify)g_bytes_unref, NULL),
    };
    g_autofree char *token = g_uuid_string_random();
    json_set_text(submission->head, "token", token);
    begin_message(submission);
    return submission;
}

void submission_free(Submission *submission)
{
    cJSON_Delete(submission->head);
    g_ptr_array_unref(submission->messages);
    g_hash_table_unref(submission->indexes);
    g_free(submission);
}

cJSON *submission_head(Submission *submission)
{
    return submission->head;
}

static cJSON *add_content(Submission *submission, GBytes *content)
{
    void *index;
    if (g_hash_table_lookup_extended(submission->indexes, content, NULL, &index))
        return cJSON_CreateNumber(GPOINTER_TO_UINT(index));
    Message *message = last_message(submission);
    g_autoptr(GBytes) blob = blob_pack(content);
    submission->body_bytes += g_bytes_get_size(blob);
    g_hash_table_insert(submission->indexes, g_bytes_ref(content),
                        GUINT_TO_POINTER(message->blobs->len));
    return message_add_blob(message, blob);
}

void submission_add(Submission *submission, const char *name, const cJSON *spec, Files *files)
{
    if (submission->head_bytes > HEAD_BYTES || submission->body_bytes > BODY_BYTES)
        begin_message(submission);
    g_autoptr(cJSON) task = cJSON_CreateObject();
    json_set_text(task, "name", name);
    json_set_copy(task, "spec", spec);
    cJSON *listing = json_set_object(task, "files");
    files_each (file, files)
        cJSON_AddItemToObject(listing, file_path(file),
                              add_content(submission, file_content(file)));
    g_autofree char *text = json_print(task);
    submission->head_bytes += strlen(text);
    cJSON_AddItemToArray(json_get(last_message(submission)->head, "tasks"), cJSON_CreateRaw(text));
}

void submission_attach(Submission *submission, const char *key, GBytes *content)
{
    json_set(submission->head, key, add_content(submission, content));
}

Message *submission_send(Submission *submission, Client *client, GError **error)
{
    cJSON *head = last_message(submission)->head;
    json_set_text(head, "type", submission->type);
    json_each (field, submission->head)
        json_set_copy(head, field->string, field);
    return client_call_all(client, (Message **)submission->messages->pdata,
                           submission->messages->len, error);
}
