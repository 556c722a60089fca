/* Grading a class, settling its marks, and taking them back to a platform. */
#include "api/handlers.h"
#include "api/zip.h"
#include "gradebook/gradebook.h"
#include "grading/class_files.h"
#include "grading/class_submission.h"
#include "grading/dossier.h"
#include "grading/rubric_files.h"
#include "spind/course/answers.h"

/* The uploaded file or folder that this argument names. */
static const char *path_of(const Call *call, const char *key, GError **error)
{
    const char *path = json_text(call->args, key);
    if (!path)
        fault(error, FAULT_INPUT, "\"%s\" must name an uploaded file or folder", key);
    return path && call_check_path(path, error) ? path : NULL;
}

static Sheet *open_sheet(const Call *call, GError **error)
{
    const char *path = path_of(call, "sheet", error);
    return path ? sheet_open(path, json_text(call->args, "column"), error) : NULL;
}

/* A wrong sheet is refused before any work is done. */
static bool grade(Call *call, const Rubric *rubric, Class *class, const cJSON *course,
                  GError **error)
{
    const char *roster = json_text(call->args, "roster");
    bool has_sheet = json_text(call->args, "sheet");
    g_autoptr(Sheet) sheet = has_sheet ? open_sheet(call, error) : NULL;
    g_auto(RunSettings) settings = RUN_SETTINGS_INIT;
    if ((has_sheet && !sheet) || !call_check_path(roster, error))
        return false;
    call_settings(call, &settings);
    g_autoptr(Submission) submission =
        class_submission(rubric, class, course, roster, &settings, error);
    return submission && call_reply(call, call_submit(call, submission, error));
}

bool grade_handins(Call *call, GError **error)
{
    const char *name = json_text(call->named, "name");
    g_autoptr(cJSON) course = cJSON_CreateObject();
    json_set_text(course, "assignment", name);
    json_set_flag(course, "latest", json_flag(call->args, "latest"));
    g_autoptr(Class) class = class_of_handins(call->client, name, error);
    return class && grade(call, NULL, class, course, error);
}

bool list_classes(Call *call, GError **error)
{
    return call_forward(call, message_new("courses"), error, NULL);
}

static Rubric *rubric_of(Call *call, GError **error)
{
    if (json_text(call->args, "assignment"))
        return rubric_fetch_whole(call->client, json_text(call->args, "assignment"), error);
    const char *path = path_of(call, "rubric", error);
    return path ? rubric_open(path, error) : NULL;
}

bool grade_upload(Call *call, GError **error)
{
    if (!*json_text_or_empty(call->args, "course"))
        return fault(error, FAULT_INPUT, "the course needs a name, which its regrades share");
    g_autoptr(cJSON) course = cJSON_CreateObject();
    json_set_copy(course, "course", json_get(call->args, "course"));
    const char *path = path_of(call, "class", error);
    g_autoptr(Rubric) rubric = path ? rubric_of(call, error) : NULL;
    g_auto(GStrv) wanted = rubric ? answers_wanted(rubric) : NULL;
    Intake intake = {json_text(call->args, "code_page"), (const char *const *)wanted, false};
    g_autoptr(Class) class = rubric ? class_open(path, &intake, error) : NULL;
    return class && grade(call, rubric, class, course, error);
}

bool read_marks(Call *call, GError **error)
{
    g_autoptr(RunView) view = call_run(call, "run", error);
    return view && call_reply(call, gradebook_load(view, json_text(call->args, "student"),
                                                   BOOK_PLAIN, error));
}

bool read_dossier(Call *call, GError **error)
{
    g_autoptr(RunView) view = call_run(call, "run", error);
    return view && call_reply(call, dossier_load(view, json_text_or_empty(call->args, "student"),
                                                 json_text(call->args, "task"), error));
}

bool override_mark(Call *call, GError **error)
{
    return call_forward(call, call_run_request(call, "override", error), error, "student", "task",
                        "score", "reason");
}

bool confirm_mark(Call *call, GError **error)
{
    return call_forward(call, call_run_request(call, "confirm", error), error, "student", "task",
                        "reason");
}

bool adjust_total(Call *call, GError **error)
{
    return call_forward(call, call_run_request(call, "adjust", error), error, "student", "score",
                        "reason");
}

/* The sheet keeps its own encoding, so it goes back as bytes. */
bool fill_sheet(Call *call, GError **error)
{
    g_autoptr(Sheet) sheet = open_sheet(call, error);
    g_autoptr(RunView) view = sheet ? call_run(call, "run", error) : NULL;
    g_autoptr(cJSON) book = view ? gradebook_load(view, NULL, BOOK_PLAIN, error) : NULL;
    if (!book)
        return false;
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GBytes) filled = g_string_free_to_bytes(class_files_sheet(sheet, book, notes));
    cJSON *reply = cJSON_CreateObject(), *lines = json_set_array(reply, "notes");
    json_set(reply, "base64", call_base64(filled));
    for (guint i = 0; i < notes->len; i++)
        json_append_text(lines, notes->pdata[i]);
    return call_reply(call, reply);
}

bool download_feedback(Call *call, GError **error)
{
    g_autoptr(RunView) view = call_run(call, "run", error);
    g_autoptr(Zip) zip = zip_new("feedback");
    return view && class_files_feedback(view, zip_add, zip, error) &&
           call_download(call, zip_finish(zip), "feedback-%" G_GINT64_FORMAT ".zip", view->id);
}
