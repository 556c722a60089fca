/* A run as the daemon has it, fetched as far as a command needs. Rows are the JSON objects of
 * docs/protocol.md; each result also gets "task", its task's name. */
#pragma once

#include "daemon/client.h"

typedef struct RunView {
    Client *client;
    gint64 id;
    cJSON *summary;
    cJSON *searches;        /* the long ones' progress, fetched with the summary */
    cJSON *tasks, *results; /* arrays, in order; empty until loaded */
    GHashTable *tasks_by_id;
} RunView;

/* What a user calls a run, as JSON: a number or "last". */
cJSON *run_view_parse_name(const char *argument, GError **error);
/* `name` is a number or "last". Only the summary is fetched. */
RunView *run_view_open(Client *client, const cJSON *name, GError **error);
void run_view_free(RunView *view);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RunView, run_view_free)

bool run_view_has_ended(const RunView *view);
/* Fetches the summary again, once the run has ended or this long has passed. */
bool run_view_await(RunView *view, int milliseconds, GError **error);

/* Every task and every decided result. */
bool run_view_load(RunView *view, GError **error);
/* The one result called TASK/TEST, and its task. */
bool run_view_load_one(RunView *view, const char *name, GError **error);

typedef bool ResultFilter(const RunView *view, const cJSON *result);
/* Where each test has a property of its own, its evidence may hold notes or a reading. */
ResultFilter run_view_may_have_remarks;
/* Adds "evidence" to the loaded results that have any and pass the filter (NULL: all). */
bool run_view_load_evidence(RunView *view, ResultFilter *wanted, GError **error);

/* Every stage of the run, as a new array. */
cJSON *run_view_stages(RunView *view, GError **error);
Files *run_view_files(RunView *view, const cJSON *task, GError **error);

const cJSON *run_view_task_of(const RunView *view, const cJSON *result);
/* What the run was given but does not check: [{"file", "reason"}], or NULL. */
const cJSON *run_view_left_out(const RunView *view);
/* TASK/TEST, or TASK for an ERROR about a whole file. */
char *run_view_name_of(const cJSON *result);
/* A request of this type about the run. */
Message *run_view_request(const RunView *view, const char *type);
/* The same for a run that is not open, as a user names it. */
Message *run_view_named_request(const char *type, const char *argument, GError **error);
