/* A student's side of an assignment. */
#include "api/handlers.h"
#include "api/zip.h"
#include "grading/handin.h"
#include "grading/rubric_files.h"
#include "grading/starter.h"
#include "report/html/pages.h"

static const char *name_of(const Call *call)
{
    return json_text(call->named, "name");
}

bool list_assignments(Call *call, GError **error)
{
    return call_forward(call, message_new("assignments"), error, NULL);
}

bool read_assignment(Call *call, GError **error)
{
    g_autoptr(Rubric) rubric = rubric_fetch_public(call->client, name_of(call), error);
    if (!rubric)
        return false;
    cJSON *reply = cJSON_CreateObject(), *exercises = json_set_array(reply, "exercises");
    for (guint i = 0; i < rubric->exercises->len; i++) {
        const Exercise *exercise = rubric->exercises->pdata[i];
        cJSON *row = json_append_object(exercises);
        json_set_text(row, "task", exercise->name);
        json_set_text(row, "entry", exercise->entry);
        json_set_copy(row, "shown", exercise->task);
    }
    g_autoptr(Files) files = starter_files(rubric);
    call_add_texts(reply, files);
    return call_reply(call, reply);
}

bool download_assignment(Call *call, GError **error)
{
    g_autoptr(Rubric) rubric = rubric_fetch_public(call->client, name_of(call), error);
    g_autoptr(Files) files = rubric ? starter_files(rubric) : NULL;
    g_autoptr(Zip) zip = zip_new(name_of(call));
    return files && zip_add(zip, "", files, error) &&
           call_download(call, zip_finish(zip), "%s.zip", name_of(call));
}

bool hand_in(Call *call, GError **error)
{
    HandinOptions options = {json_flag(call->args, "dry_run"), json_flag(call->args, "afresh"),
                             json_text(call->args, "code_page")};
    g_autoptr(cJSON) contents = cJSON_CreateObject();
    g_auto(GStrv) paths = call_paths(call, error);
    g_autoptr(Submission) submission =
        paths ? handin_prepare(call->client, name_of(call), (const char *const *)paths, &options,
                               contents, error)
              : NULL;
    g_autoptr(cJSON) stored = submission ? call_submit(call, submission, error) : NULL;
    json_each (field, stored)
        json_set_copy(contents, field->string, field);
    return stored && call_reply(call, g_steal_pointer(&contents));
}

bool read_last_handin(Call *call, GError **error)
{
    g_autoptr(Message) request = assignment_request("last-handin", name_of(call));
    g_autoptr(Message) last = client_call(call->client, request, error);
    g_autoptr(Files) files =
        last ? message_files(last, json_get(last->head, "files"), error) : NULL;
    if (!files)
        return false;
    cJSON *reply = cJSON_CreateObject();
    call_add_texts(reply, files);
    return call_reply(call, reply);
}

bool read_feedback(Call *call, GError **error)
{
    g_autoptr(cJSON) reply =
        client_ask(call->client, assignment_request("feedback", name_of(call)), error);
    const cJSON *book = json_get(reply, "gradebook");
    return reply && call_reply(call, pages_feedback(book, json_first(json_get(book, "students"))));
}
