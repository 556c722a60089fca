#include "server/requests/handlers.h"

static const RequestType TYPES[] = {
    {"act", FOR_ANYONE, .then = act_for_user},
    {"whoami", FOR_ANYONE, .then = request_answer_identity},

    {"add", FOR_ANYONE, .then = keep_upload},
    {"submit", FOR_ANYONE, STORE_DURABLE, store_run, announce_run},
    {"lint", FOR_ANYONE, .then = ask_about_task},
    {"simulate", FOR_ANYONE, .then = ask_about_task},

    {"wait", FOR_RUN_OWNER, STORE_READ, read_summary, await_run},
    {"tasks", FOR_RUN_OWNER, STORE_READ, read_tasks, NULL},
    {"show", FOR_RUN_OWNER, STORE_READ, read_results, NULL},
    {"stages", FOR_RUN_OWNER, STORE_READ, read_stages, NULL},
    {"evidence", FOR_RUN_OWNER, STORE_READ, read_evidence, NULL},
    {"files", FOR_RUN_OWNER, STORE_READ, read_files, NULL},
    {"export", FOR_RUN_OWNER, STORE_READ, load_export, request_ask_worker},

    {"review", FOR_STAFF, STORE_DURABLE, store_review, announce_run},
    {"publish", FOR_STAFF, STORE_DURABLE, store_assignment, announce_run},
    {"grade", FOR_STAFF, STORE_DURABLE, store_grading, announce_run},
    {"courses", FOR_STAFF, STORE_READ, list_courses, NULL},
    {"trial", FOR_STAFF, STORE_READ, read_trial, NULL},
    {"marks", FOR_STAFF, STORE_READ, read_marks, NULL},
    {"override", FOR_STAFF, STORE_DURABLE, store_decision, NULL},
    {"confirm", FOR_STAFF, STORE_DURABLE, store_decision, NULL},
    {"adjust", FOR_STAFF, STORE_DURABLE, store_decision, NULL},

    {"rubric", FOR_STAFF, STORE_READ, read_rubric, NULL},
    {"extend", FOR_STAFF, STORE_DURABLE, store_extension, NULL},
    {"team", FOR_STAFF, STORE_DURABLE, store_group, NULL},
    {"handins", FOR_STAFF, STORE_READ, read_handins, NULL},
    {"release", FOR_STAFF, STORE_DURABLE, store_release, NULL},
    {"unrelease", FOR_STAFF, STORE_DURABLE, store_unrelease, NULL},
    {"remove", FOR_STAFF, STORE_DURABLE, store_removal, NULL},
    {"assignments", FOR_ANYONE, STORE_READ, read_assignments, NULL},
    {"assignment", FOR_ANYONE, STORE_READ, read_public_part, NULL},
    {"last-handin", FOR_ANYONE, STORE_READ, read_last_handin, NULL},
    {"handin", FOR_ANYONE, STORE_DURABLE, store_handin, announce_run},
    {"feedback", FOR_ANYONE, STORE_READ, read_feedback, NULL},

    {"runs", FOR_ANYONE, STORE_SEARCH, search_runs, NULL},
    {"results", FOR_ANYONE, STORE_SEARCH, search_results, NULL},
    {"rerun", FOR_RUN_OWNER, STORE_DURABLE, store_rerun, announce_run},
    {"backup", FOR_STAFF, STORE_SLOW, read_backup, NULL},
    {"verify", FOR_STAFF, STORE_SLOW, check_database, NULL},
    {"prune", FOR_STAFF, .then = prune_runs},

    {"cancel", FOR_RUN_OWNER, STORE_DURABLE, store_cancellation, cancel_jobs},
    {"priority", FOR_STAFF, STORE_DURABLE, store_priority, apply_priority},
    {"status", FOR_ANYONE, .then = report_status},
    {"doctor", FOR_ANYONE, .then = examine_worker},
    {"stop", FOR_STAFF, .then = stop_server},
};

const RequestType *request_type_named(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(TYPES); i++)
        if (g_strcmp0(TYPES[i].name, name) == 0)
            return &TYPES[i];
    return NULL;
}
