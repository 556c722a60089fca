/* Graded runs, assignments and hand-ins. Hidden material lives only in runs that staff own, so a
 * student reaches nothing but what read_public_part and read_feedback choose to give. */
#include "server/requests/handlers.h"

#include "spind/fault.h"
#include "store/assignments.h"
#include "store/gradings.h"
#include "store/runs.h"

#define GROUPING_SECONDS 10

static const char *field(const Request *request, const char *key)
{
    return json_text_or_empty(request->in->head, key);
}

static bool answer(Request *request, const char *key, cJSON *value)
{
    json_set(request->out->head, key, value);
    return value != NULL;
}

static char *find_course(Db *db, Request *request, const cJSON *name, GError **error)
{
    gint64 run = runs_find(db, request->caller, name, error);
    return run ? gradings_course(db, run, error) : NULL;
}

bool store_grading(Db *db, Request *request, GError **error)
{
    if (was_stored_before(db, request))
        return true;
    const cJSON *head = request->in->head;
    GBytes *blob = message_blob(request->in, json_get(head, "class"));
    if (!blob)
        return fault(error, FAULT_INPUT, "the list of students is missing");
    g_autoptr(GBytes) class = blob_unpack(blob, error);
    if (!class)
        return false;
    g_autofree char *course = json_get(head, "regrade")
                                  ? find_course(db, request, json_get(head, "regrade"), error)
                                  : g_strdup(field(request, "course"));
    if (!course || !store_run(db, request, error))
        return false;
    gradings_create(db, request->run, course, g_bytes_get_data(class, NULL));
    return true;
}

bool read_marks(Db *db, Request *request, GError **error)
{
    const cJSON *head = request->in->head;
    gint64 run = runs_find(db, request->caller, json_get(head, "run"), error);
    g_autofree char *course = run ? gradings_course(db, run, error) : NULL;
    return course &&
           answer(request, "gradebook",
                  gradings_page(db, run, json_text(head, "student"), json_int(head, "from", 0)));
}

bool store_override(Db *db, Request *request, GError **error)
{
    gint64 run = runs_find(db, request->caller, json_get(request->in->head, "run"), error);
    json_set_number(request->out->head, "run", run);
    return run && gradings_override(db, run, request->caller, request->in->head, error);
}

void group_answers(Request *request)
{
    Message *job = request->job = message_new("job");
    cJSON *spec = json_set_object(job->head, "spec");
    json_set_text(spec, "entry", field(request, "entry"));
    json_set_text(spec, "grading", "group");
    json_set_number(json_set_object(job->head, "options"), "timeout", GROUPING_SECONDS);
    json_set_copy(job->head, "files", json_get(request->in->head, "files"));
    for (guint i = 0; i < request->in->blobs->len; i++)
        g_ptr_array_add(job->blobs, g_bytes_ref(request->in->blobs->pdata[i]));
    request_ask_worker(request);
}

bool store_assignment(Db *db, Request *request, GError **error)
{
    return was_stored_before(db, request) ||
           (store_run(db, request, error) &&
            assignments_publish(db, field(request, "name"), request->run,
                                json_text(request->in->head, "due"), error));
}

bool read_assignments(Db *db, Request *request, G_GNUC_UNUSED GError **error)
{
    return answer(request, "assignments", assignments_list(db, request->caller));
}

static bool read_part(Db *db, Request *request, const char *part, GError **error)
{
    const char *name = field(request, "name");
    return assignments_find(db, name, error) &&
           answer(request, "files", assignments_files(db, name, part, request->out));
}

bool read_public_part(Db *db, Request *request, GError **error)
{
    return read_part(db, request, "public", error);
}

bool read_rubric(Db *db, Request *request, GError **error)
{
    return read_part(db, request, "rubric", error);
}

bool store_handin(Db *db, Request *request, GError **error)
{
    const char *name = field(request, "name");
    if (!assignments_find(db, name, error))
        return false;
    /* A repeated token stores nothing, so no earlier run can be turned into a hand-in. */
    if (!was_stored_before(db, request) &&
        !(store_run(db, request, error) && assignments_hand_in(db, name, request->run, error)))
        return false;
    return answer(request, "receipt", assignments_receipt(db, request->run)) ||
           fault(error, FAULT_INPUT, "this token belongs to a run that is no hand-in");
}

bool read_handins(Db *db, Request *request, GError **error)
{
    const char *name = field(request, "name");
    return assignments_find(db, name, error) &&
           answer(request, "rows",
                  assignments_counted(db, name, json_flag(request->in->head, "latest")));
}

bool store_release(Db *db, Request *request, GError **error)
{
    const char *name = field(request, "name");
    if (!assignments_find(db, name, error))
        return false;
    json_set(request->out->head, "released", assignments_release(db, name));
    return true;
}

bool read_feedback(Db *db, Request *request, GError **error)
{
    const char *name = field(request, "name");
    return assignments_find(db, name, error) &&
           answer(request, "gradebook", assignments_feedback(db, name, request->caller, error));
}
