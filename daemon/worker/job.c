#include "worker/job.h"

#include "spind/fault.h"
#include "spind/text.h"

#include <errno.h>
#include <poll.h>
#include <string.h>

Job *job_new(const Site *site, const Message *request, GError **error)
{
    const cJSON *head = request->head, *spec = json_get(head, "spec");
    const char *entry = json_text(spec, "entry");
    Files *files = message_files(request, json_get(head, "files"), error);
    if (!files)
        return NULL;
    Job *job = g_new(Job, 1);
    *job = (Job){
        .site = site,
        .request = request,
        .spec = spec,
        .options = json_get(head, "options"),
        .entry = entry ? entry : "",
        .files = files,
        .check = json_get(head, "check"),
        .quick = !json_flag(head, "long"),
        .resume = json_get(head, "resume"),
        .memory_mb = json_int(head, "memory_mb", G_MAXINT),
        .most_cores = MAX(json_int(head, "most_cores", 1), 1),
        .artifacts = files_new(),
        .stages = cJSON_CreateArray(),
    };
    return job;
}

void job_free(Job *job)
{
    if (job->folder)
        folder_remove(job->folder);
    g_free(job->folder);
    g_tree_unref(job->files);
    g_tree_unref(job->artifacts);
    cJSON_Delete(job->task);
    cJSON_Delete(job->postponed);
    cJSON_Delete(job->stages);
    g_free(job);
}

GBytes *job_file(const Job *job, const char *path, GError **error)
{
    GBytes *content = files_get(job->files, path);
    if (content)
        return content;
    const cJSON *refusal = json_get(json_get(job->spec, "refused"), path);
    const char *cause = json_text(refusal, "detail");
    fault_in(error, json_is(refusal, "kind", "limit") ? FAULT_LIMIT : FAULT_INPUT, path, "%s",
             cause ? cause : "no such file in the submitted folder");
    return NULL;
}

bool job_wants(const Job *job, const char *test)
{
    const char *glob = json_text(job->options, "test"), *task = json_text(job->spec, "name");
    if (!glob || !task)
        return true;
    g_autofree char *name = g_strconcat(task, "/", test, NULL);
    return text_matches(glob, name);
}

bool job_is_cancelled(const Job *job)
{
    struct pollfd event = {job->site->cancel_fd, POLLIN, 0};
    return event.fd && poll(&event, 1, 0) > 0;
}

bool job_postpone(Job *job, cJSON *resume, GError **error)
{
    cJSON_Delete(job->postponed);
    job->postponed = resume ? resume : cJSON_CreateObject();
    return fault(error, FAULT_UNAVAILABLE, "postponed");
}

const char *job_folder(Job *job, GError **error)
{
    if (job->folder)
        return job->folder;
    g_autofree char *path = g_build_filename(job->site->scratch, "job-XXXXXX", NULL);
    if (g_mkdir_with_parents(job->site->scratch, 0700) == 0 && g_mkdtemp(path))
        job->folder = g_steal_pointer(&path);
    else
        fault(error, FAULT_UNAVAILABLE, "cannot make a scratch folder: %s", g_strerror(errno));
    return job->folder;
}

bool job_write(Job *job, const char *path, const char *text, GError **error)
{
    g_autoptr(Files) files = files_new();
    files_put_text(files, path, text);
    return job_folder(job, error) && files_write(files, job->folder, error);
}

GBytes *job_read(Job *job, const char *path, GError **error)
{
    if (!job_folder(job, error))
        return NULL;
    g_autofree char *whole = g_build_filename(job->folder, path, NULL);
    GBytes *content = file_read(whole, error);
    if (!content)
        g_prefix_error(error, "%s: ", path);
    return content;
}
