/* Users who come through the gateway, and so may have no account. */
#include "server/requests/handlers.h"

#include "spind/fault.h"
#include "store/users.h"

void act_for_user(Request *request)
{
    g_autoptr(GError) error = NULL;
    if (request->connection->is_gateway) {
        connection_act_for(request->connection, json_text_or_empty(request->in->head, "user"));
        return;
    }
    fault(&error, FAULT_DENIED, "only the gateway that spind.json names may act for others");
    request_refuse(request, error);
}

/* A number that is no account may be a web user's name, or a slip. */
static gint64 find_student(Db *db, const cJSON *student)
{
    gint64 given = json_int(student, "uid", NO_UID);
    bool bare = json_flag(student, "bare");
    gint64 uid = users_find(db, json_text(student, "typed"), NO_UID);
    if (uid == NO_UID)
        uid = users_find(db, json_text_or_empty(student, "name"), bare ? NO_UID : given);
    return uid == NO_UID && users_has(db, given) ? given : uid;
}

bool identify_students(Db *db, Request *request, GError **error)
{
    bool has_gateway = request->server->config->gateway;
    json_each (student, json_get(request->in->head, "students")) {
        gint64 uid = has_gateway ? find_student(db, student) : json_int(student, "uid", NO_UID);
        if (uid == NO_UID)
            return fault(error, FAULT_INPUT, "there is no account \"%s\"%s",
                         json_text_or_empty(student, "name"),
                         has_gateway ? ", and nobody has signed in under that name" : "");
        json_set_number(student, "uid", uid);
    }
    return true;
}
