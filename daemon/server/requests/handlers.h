/* The steps of each type of request, for table.c. docs/protocol.md describes them. */
#pragma once

#include "server/request.h"

typedef bool InStore(Db *db, Request *request, GError **error);
typedef void Then(Request *request);

/* gateway.c */
Then act_for_user;
/* Gives each of the request's "students" the uid under which their work is stored. */
InStore identify_students;

/* submit.c */
Then keep_upload, announce_run;
InStore store_run;
/* Stores some of the tasks that `add` brought. While it does, it returns false without an error,
 * and leaves the request unfinished. */
InStore store_uploads;
/* The same, and then stores the request's own tasks, as request->run. That is still hidden. */
InStore store_submission;
/* Makes it appear, unless that would exceed the caller's quotas. */
InStore admit_run;
/* If the request's token is known, that run becomes request->run and the reply. */
bool was_stored_before(Db *db, Request *request);
/* Queues request->run and puts its number in the reply. */
void queue_run(Db *db, Request *request);
/* Admits and queues it. */
InStore start_run;

/* read.c */
InStore read_summary, read_tasks, read_results, read_stages, read_evidence, read_files;
Then await_run;

/* question.c */
InStore load_export;
Then ask_about_task, examine_worker;

/* past.c */
InStore search_runs, search_results, store_rerun, read_backup, check_database;
Then prune_runs;

/* control.c */
InStore store_cancellation, store_priority;
Then cancel_jobs, apply_priority, report_status, stop_server;

/* grading.c */
InStore store_review, store_assignment, store_grading, list_courses, read_trial, read_marks,
    store_decision;

/* assignments.c */
InStore read_assignments, read_public_part, read_rubric, store_extension, store_group,
    store_removal;
InStore read_last_handin, store_handin, read_handins, store_release, store_unrelease, read_feedback;
