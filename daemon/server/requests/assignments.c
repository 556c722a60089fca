/* Assignments and hand-ins. Hidden material lives only in runs that staff own, so a student reaches
 * nothing but the public part and their released feedback: see grading/disclosure.h. */
#include "server/requests/handlers.h"

#include "spind/fault.h"
#include "store/grading/assignments.h"
#include "store/grading/handins.h"
#include "store/grading/releases.h"

/* NULL and an error unless the request names an assignment. */
static const char *named(Db *db, const Request *request, GError **error)
{
    const char *name = json_text_or_empty(request->in->head, "name");
    return assignments_find(db, name, error) ? name : NULL;
}

static bool answer(Request *request, const char *key, cJSON *value)
{
    json_set(request->out->head, key, value);
    return value != NULL;
}

bool read_assignments(Db *db, Request *request, G_GNUC_UNUSED GError **error)
{
    return answer(request, "assignments", assignments_list(db, request->caller));
}

bool read_public_part(Db *db, Request *request, GError **error)
{
    const char *name = named(db, request, error);
    if (name)
        assignments_send_files(db, name, false, request->out);
    return name;
}

bool read_rubric(Db *db, Request *request, GError **error)
{
    const char *name = named(db, request, error);
    if (name)
        assignments_send_files(db, name, true, request->out);
    return name;
}

bool read_last_handin(Db *db, Request *request, GError **error)
{
    const char *name = named(db, request, error);
    if (name)
        handins_send_last(db, name, request->caller->uid, request->out);
    return name;
}

bool store_handin(Db *db, Request *request, GError **error)
{
    const char *name = named(db, request, error);
    if (!name)
        return false;
    /* A repeated token stores nothing, so no earlier run can be turned into a hand-in. */
    if (!was_stored_before(db, request) &&
        !(store_run(db, request, error) &&
          handins_add(db, name, request->run, json_int(request->in->head, "base", -1), error)))
        return false;
    return answer(request, "receipt", handins_receipt(db, request->run)) ||
           fault(error, FAULT_INPUT, "this token belongs to a run that is no hand-in");
}

bool read_handins(Db *db, Request *request, GError **error)
{
    const char *name = named(db, request, error);
    return name &&
           answer(request, "rows", handins_list(db, name, json_flag(request->in->head, "latest")));
}

bool store_extension(Db *db, Request *request, GError **error)
{
    const char *name = named(db, request, error);
    const cJSON *head = request->in->head;
    return name && identify_students(db, request, error) &&
           assignments_extend(db, name, json_get(head, "students"), json_text(head, "due"), error);
}

bool store_group(Db *db, Request *request, GError **error)
{
    const char *name = named(db, request, error);
    const cJSON *head = request->in->head;
    return name && identify_students(db, request, error) &&
           assignments_group(db, name, json_get(head, "students"), json_text(head, "group"), error);
}

bool store_release(Db *db, Request *request, GError **error)
{
    const char *name = named(db, request, error);
    if (name && (json_flag(request->in->head, "sure") ||
                 !answer(request, "open_until", releases_open_until(db, name))))
        answer(request, "released", releases_make(db, name));
    return name;
}

bool store_unrelease(Db *db, Request *request, GError **error)
{
    const char *name = named(db, request, error);
    return name && answer(request, "was_released", cJSON_CreateBool(releases_take_back(db, name)));
}

bool store_removal(Db *db, Request *request, GError **error)
{
    const char *name = named(db, request, error);
    return name && assignments_remove(db, name, json_flag(request->in->head, "sure"), error);
}

bool read_feedback(Db *db, Request *request, GError **error)
{
    const char *name = named(db, request, error);
    return name &&
           answer(request, "gradebook", releases_feedback(db, name, request->caller->uid, error));
}
