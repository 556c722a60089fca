#include "api/routes.h"

#include "api/handlers.h"

const Upload WORK_UPLOAD = {.most_mb = 32, .memory_mb = 1024, .cpu_seconds = 20};
const Upload STAFF_UPLOAD = {
    .most_mb = 512, .memory_mb = 6144, .cpu_seconds = 300, .for_staff = true};

const Route ROUTES[] = {
    {GET, "", list_routes, NULL},
    {GET, "session", describe_session, NULL},
    {GET, "status", describe_queue, NULL},

    {POST, "runs", make_run, &WORK_UPLOAD},
    {POST, "lint", lint_files, &WORK_UPLOAD},
    {POST, "simulate", simulate_model, &WORK_UPLOAD},

    {GET, "runs", search_runs, NULL},
    {GET, "results", search_results, NULL},
    {GET, "runs/:run", show_run, NULL},
    {GET, "runs/:run/progress", await_run, NULL},
    {GET, "runs/:run/diff/:other", compare_runs, NULL},
    {GET, "runs/:run/files", read_run_files, NULL},
    {GET, "runs/:run/file", download_run_file, NULL},
    {GET, "runs/:run/export", download_export, NULL},
    {GET, "runs/:run/report", download_report, NULL},
    {POST, "runs/:run/cancel", cancel_run, NULL},
    {POST, "runs/:run/rerun", repeat_run, NULL},
    {POST, "runs/:run/priority", prioritise_run, NULL},

    {GET, "assignments", list_assignments, NULL},
    {GET, "assignments/:name", read_assignment, NULL},
    {GET, "assignments/:name/starter", download_assignment, NULL},
    {GET, "assignments/:name/handin", read_last_handin, NULL},
    {POST, "assignments/:name/handin", hand_in, &WORK_UPLOAD},
    {GET, "assignments/:name/feedback", read_feedback, NULL},

    {POST, "assignments/:name", publish_rubric, &STAFF_UPLOAD},
    {POST, "assignments/:name/review", review_rubric, NULL},
    {GET, "runs/:run/trial", read_trial, NULL},
    {GET, "assignments/:name/handins", list_handins, NULL},
    {POST, "assignments/:name/extend", extend_dates, NULL},
    {POST, "assignments/:name/group", form_group, NULL},
    {POST, "assignments/:name/release", release_marks, NULL},
    {POST, "assignments/:name/unrelease", hide_marks, NULL},
    {POST, "assignments/:name/remove", remove_assignment, NULL},

    {POST, "assignments/:name/grade", grade_handins, &STAFF_UPLOAD},
    {POST, "classes", grade_upload, &STAFF_UPLOAD},
    {GET, "runs/:run/marks", read_marks, NULL},
    {GET, "runs/:run/dossier", read_dossier, NULL},
    {GET, "runs/:run/feedback", download_feedback, NULL},
    {POST, "runs/:run/override", override_mark, NULL},
    {POST, "runs/:run/confirm", confirm_mark, NULL},
    {POST, "runs/:run/adjust", adjust_total, NULL},
    {POST, "runs/:run/sheet", fill_sheet, &STAFF_UPLOAD},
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
