/* Zips in and out of a page, whose script has no way to read or write one. */
#include "api/handlers.h"
#include "api/routes.h"
#include "api/zip.h"
#include "class/work_fill.h"
#include "spind/text.h"

static Work *open_upload(const Call *call, GError **error)
{
    Intake intake = {json_text(call->args, "code_page"), .keeps_documents = true};
    g_autoptr(Work) work =
        intake_check(&intake, error) ? work_open(WORDS("."), &intake, error) : NULL;
    if (work && work_trouble(work))
        fault(error, FAULT_INPUT, "%s", work_trouble(work)->message);
    else if (work && work_unreadable_name(work))
        fault(error, FAULT_INPUT, "%s: the name is not UTF-8; unpack the archive yourself",
              work_unreadable_name(work));
    else
        return g_steal_pointer(&work);
    return NULL;
}

bool unpack_archives(Call *call, GError **error)
{
    g_autoptr(Work) work = open_upload(call, error);
    if (!work)
        return false;
    Allowance allowance = {"what is unpacked", .most_bytes = WORK_UPLOAD.most_mb * MIB,
                           .most_entries = UPLOAD_MOST_FILES};
    g_autoptr(cJSON) reply = cJSON_CreateObject();
    cJSON *files = json_set_object(reply, "base64");
    for (guint i = 0; i < work_paths(work)->len; i++) {
        const char *path = work_paths(work)->pdata[i];
        g_autoptr(GBytes) content = work_read(work, path, error);
        if (!content && !*error)
            fault(error, FAULT_INPUT, "it is a link to nothing");
        g_prefix_error(error, "%s: ", path);
        if (!content || !allowance_spend(&allowance, g_bytes_get_size(content), 1, error))
            return false;
        cJSON_AddItemToObject(files, path, call_base64(content));
    }
    return call_reply(call, g_steal_pointer(&reply));
}

bool pack_files(Call *call, GError **error)
{
    const char *name = json_text_or_empty(call->args, "name");
    g_autoptr(Zip) zip = zip_new(*name ? name : "files");
    if (!zip_add(zip, "", call->files, error))
        return false;
    g_autoptr(GBytes) packed = zip_finish(zip);
    cJSON *reply = cJSON_CreateObject();
    json_set(reply, "base64", call_base64(packed));
    return call_reply(call, reply);
}
