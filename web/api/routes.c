#include "api/routes.h"

#include "api/handlers.h"

const Upload WORK_UPLOAD = {.most_mb = 32, .memory_mb = 1024, .cpu_seconds = 20};
const Upload STAFF_UPLOAD = {
    .most_mb = 512, .memory_mb = 6144, .cpu_seconds = 300, .for_staff = true};

#define TRIAL_SETTINGS "token label search timeout:number depth:whole no_cache:flag direct:flag"
#define RUN_SETTINGS "defines:defines test fair:flag " TRIAL_SETTINGS
#define FILTERS "user label since status limit"

const Route ROUTES[] = {
    {GET, "", list_routes, "", NULL},
    {GET, "session", describe_session, "", NULL},
    {GET, "status", describe_queue, "", NULL},

    {POST, "runs", make_run, "paths:texts focus " RUN_SETTINGS, &WORK_UPLOAD},
    {POST, "lint", lint_files, "paths:texts focus defines:defines shown:whole", &WORK_UPLOAD},
    {POST, "simulate", simulate_model,
     "entry defines:defines route at:whole steps:whole seed:whole", &WORK_UPLOAD},
    {POST, "unpack", unpack_archives, "code_page", &WORK_UPLOAD},
    {POST, "pack", pack_files, "name", &WORK_UPLOAD},

    {GET, "runs", search_runs, FILTERS, NULL},
    {GET, "results", search_results, FILTERS " test", NULL},
    {GET, "runs/:run", show_run, "student", NULL},
    {GET, "runs/:run/progress", await_run, "ms page", NULL},
    {GET, "runs/:run/diff/:other", compare_runs, "", NULL},
    {GET, "runs/:run/files", read_run_files, "task", NULL},
    {GET, "runs/:run/file", download_run_file, "task_id path", NULL},
    {GET, "runs/:run/export", download_export, "test", NULL},
    {GET, "runs/:run/report", download_report, "format student", NULL},
    {POST, "runs/:run/cancel", cancel_run, "", NULL},
    {POST, "runs/:run/rerun", repeat_run, "failed:flag " RUN_SETTINGS, NULL},
    {POST, "runs/:run/priority", prioritise_run, "priority:whole", NULL},

    {GET, "assignments", list_assignments, "", NULL},
    {GET, "assignments/:name", read_assignment, "", NULL},
    {GET, "assignments/:name/starter", download_assignment, "", NULL},
    {GET, "assignments/:name/handin", read_last_handin, "", NULL},
    {POST, "assignments/:name/handin", hand_in,
     "token paths:texts dry_run:flag afresh:flag code_page", &WORK_UPLOAD},
    {GET, "assignments/:name/feedback", read_feedback, "", NULL},

    {POST, "assignments/:name", publish_rubric, "due late_penalty:number " TRIAL_SETTINGS,
     &STAFF_UPLOAD},
    {POST, "assignments/:name/review", review_rubric, TRIAL_SETTINGS, NULL},
    {GET, "runs/:run/trial", read_trial, "published", NULL},
    {GET, "assignments/:name/handins", list_handins, "latest", NULL},
    {POST, "assignments/:name/extend", extend_dates, "students:texts due", NULL},
    {POST, "assignments/:name/group", form_group, "students:texts group", NULL},
    {POST, "assignments/:name/release", release_marks, "sure:flag", NULL},
    {POST, "assignments/:name/unrelease", hide_marks, "", NULL},
    {POST, "assignments/:name/remove", remove_assignment, "sure:flag", NULL},

    {POST, "assignments/:name/grade", grade_handins, "roster latest:flag " TRIAL_SETTINGS,
     &STAFF_UPLOAD},
    {GET, "classes", list_classes, "", NULL},
    {POST, "classes", grade_upload,
     "course class rubric assignment roster sheet column code_page " TRIAL_SETTINGS, &STAFF_UPLOAD},
    {GET, "runs/:run/marks", read_marks, "student", NULL},
    {GET, "runs/:run/dossier", read_dossier, "student task", NULL},
    {GET, "runs/:run/feedback", download_feedback, "", NULL},
    {POST, "runs/:run/override", override_mark, "student task score:number reason", NULL},
    {POST, "runs/:run/confirm", confirm_mark, "student task reason", NULL},
    {POST, "runs/:run/adjust", adjust_total, "student score:number reason", NULL},
    {POST, "runs/:run/sheet", fill_sheet, "sheet column", &STAFF_UPLOAD},
    {0},
};

/* With no `named`, it only compares. */
static bool match(const Route *route, char **parts, cJSON *named)
{
    g_auto(GStrv) patterns = g_strsplit(route->path, "/", -1);
    char **pattern = patterns;
    for (; *pattern && *parts; pattern++, parts++) {
        g_autofree char *plain = g_uri_unescape_string(*parts, NULL);
        if (**pattern == ':' ? !plain || !*plain || !g_utf8_validate(plain, -1, NULL)
                             : !g_str_equal(*pattern, *parts))
            return false;
        if (named && **pattern == ':')
            json_set_text(named, *pattern + 1, plain);
    }
    return !*pattern && !*parts;
}

const Route *routes_find(Method method, const char *path, cJSON *named)
{
    g_auto(GStrv) parts = g_strsplit(path, "/", -1);
    for (const Route *route = ROUTES; route->path; route++)
        if (route->method == method && match(route, parts, NULL) && match(route, parts, named))
            return route;
    return NULL;
}
