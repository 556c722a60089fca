#include "grading/terms_request.h"

#include "grading/rubric_files.h"

#include <pwd.h>

#define ENTRY_BYTES 16384

/* A uid that has no account goes by its number. Only the daemon knows the web users. */
static void describe_student(cJSON *student, const char *name)
{
    char buffer[ENTRY_BYTES];
    struct passwd entry, *account = NULL;
    guint64 uid = 0;
    getpwnam_r(name, &entry, buffer, sizeof buffer, &account);
    bool bare = !account && g_ascii_string_to_unsigned(name, 10, 0, G_MAXUINT32, &uid, NULL);
    if (bare)
        getpwuid_r(uid, &entry, buffer, sizeof buffer, &account);
    json_set_text(student, "name", account ? account->pw_name : name);
    json_set_flag(student, "bare", !account);
    if (account || bare)
        json_set_number(student, "uid", account ? account->pw_uid : uid);
    if (account && bare)
        json_set_text(student, "typed", name);
}

Message *terms_request(const char *type, const char *assignment, const char *const *students)
{
    Message *request = assignment_request(type, assignment);
    cJSON *list = json_set_array(request->head, "students");
    for (; *students; students++)
        describe_student(json_append_object(list), *students);
    return request;
}
