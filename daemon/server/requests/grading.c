/* Trials, graded classes and decisions: all for staff. */
#include "server/requests/handlers.h"

#include "grading/disclosure.h"
#include "spind/fault.h"
#include "spind/grading.h"
#include "spind/text.h"
#include "store/grading/assignments.h"
#include "store/grading/book.h"
#include "store/grading/decisions.h"
#include "store/grading/gradings.h"
#include "store/grading/roll.h"
#include "store/grading/trial.h"
#include "store/runs.h"

#include <math.h>

/* The rubric is the request's first task, or that of the assignment which it names. */
static bool create_grading(Db *db, Request *request, GradingPlan plan, GError **error)
{
    const char *assignment = json_text(request->in->head, "assignment");
    if ((assignment && !assignments_find(db, assignment, error)) ||
        !store_submission(db, request, error))
        return false;
    plan.rubric_task = assignment ? assignments_add_rubric(db, assignment, request->run)
                                  : runs_first_task(db, request->run);
    return gradings_create(db, request->run, &plan, error);
}

bool store_review(Db *db, Request *request, GError **error)
{
    return was_stored_before(db, request) ||
           (create_grading(db, request, (GradingPlan){.purpose = "review"}, error) &&
            start_run(db, request, error));
}

bool store_assignment(Db *db, Request *request, GError **error)
{
    g_autoptr(cJSON) settings = cJSON_CreateObject();
    for (const char *const *key = WORDS("name", "due", "late_penalty"); *key; key++)
        json_set_copy(settings, *key, json_get(request->in->head, *key));
    return was_stored_before(db, request) ||
           (assignments_check_settings(db, settings, error) &&
            create_grading(db, request, (GradingPlan){"publish", .settings = settings}, error) &&
            start_run(db, request, error));
}

static gint64 find_graded_run(Db *db, Request *request, const char *key, GError **error)
{
    gint64 run = runs_find(db, request->caller, json_get(request->in->head, key), error);
    return run && gradings_require_class(db, run, error) ? run : 0;
}

static gint64 find_course(Db *db, Request *request, GError **error)
{
    const cJSON *head = request->in->head;
    if (json_get(head, "regrade"))
        return roll_course_of(db, find_graded_run(db, request, "regrade", error));
    g_autofree char *of_assignment =
        g_strconcat(ASSIGNMENT_COURSE, json_text(head, "assignment"), NULL);
    const char *name = json_text(head, "assignment") ? of_assignment : json_text(head, "course");
    return roll_course(db, name ? name : json_text_or_empty(head, "path"), name != NULL);
}

static cJSON *read_class(const Request *request, GError **error)
{
    GBytes *blob = message_blob(request->in, json_get(request->in->head, "class"));
    g_autoptr(GBytes) text = blob ? blob_unpack(blob, NULL) : NULL;
    cJSON *class = text ? cJSON_Parse(g_bytes_get_data(text, NULL)) : NULL;
    if (!class)
        fault(error, FAULT_INPUT, "the list of students is missing");
    return class;
}

bool store_grading(Db *db, Request *request, GError **error)
{
    if (was_stored_before(db, request))
        return true;
    if (!store_uploads(db, request, error))
        return false;
    const cJSON *head = request->in->head;
    g_autoptr(cJSON) class = read_class(request, error);
    Roll roll = {class ? find_course(db, request, error) : 0, json_text(head, "assignment"),
                 json_flag(head, "latest"), class};
    if (!roll.course || !create_grading(db, request, (GradingPlan){.purpose = "grade"}, error) ||
        !roll_store(db, request->run, &roll, error) || !admit_run(db, request, error))
        return false;
    roll_hold_answers(db, request->run);
    queue_run(db, request);
    return true;
}

bool list_courses(Db *db, Request *request, G_GNUC_UNUSED GError **error)
{
    json_set(request->out->head, "courses", roll_courses(db));
    return true;
}

bool read_trial(Db *db, Request *request, GError **error)
{
    gint64 run = runs_find(db, request->caller, json_get(request->in->head, "run"), error);
    cJSON *report = run ? trial_report(db, run) : NULL;
    json_set(request->out->head, "trial", report);
    return run && (report || fault(error, FAULT_INPUT, "the run tries no rubric"));
}

bool read_marks(Db *db, Request *request, GError **error)
{
    const cJSON *head = request->in->head;
    gint64 run = find_graded_run(db, request, "run", error);
    if (!run)
        return false;
    bool disclosed = json_flag(head, "disclosed");
    BookPage page = {json_text(head, "student"), json_int(head, "from", 0),
                     disclosed || json_flag(head, "explained"), disclosed};
    cJSON *book = json_set(request->out->head, "gradebook", book_read(db, run, &page));
    if (disclosed)
        disclosure_of_book(book);
    return true;
}

bool store_decision(Db *db, Request *request, GError **error)
{
    const cJSON *head = request->in->head;
    gint64 run = find_graded_run(db, request, "run", error);
    json_set_number(request->out->head, "run", run);
    Decision decision = {.kind = request->type->name,
                         .student = json_text_or_empty(head, "student"),
                         .exercise = json_text_or_empty(head, "task"),
                         .score = json_number(head, "score", NAN),
                         .withdraws = cJSON_IsNull(json_get(head, "score")),
                         .reason = json_text_or_empty(head, "reason")};
    return run && decisions_add(db, run, request->caller, &decision, error);
}
