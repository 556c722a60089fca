/* The handlers, for routes.c. */
#pragma once

#include "api/call.h"

/* session.c */
Handler list_routes, describe_session, describe_queue;

/* checks.c */
Handler make_run, lint_files, simulate_model;

/* archives.c */
Handler unpack_archives, pack_files;

/* runs.c */
Handler search_runs, search_results, show_run, await_run, cancel_run, repeat_run, prioritise_run,
    compare_runs, read_run_files, download_run_file, download_export, download_report;

/* assignments.c */
Handler list_assignments, read_assignment, download_assignment, hand_in, read_last_handin,
    read_feedback;

/* teaching.c */
Handler publish_rubric, review_rubric, read_trial, list_handins, extend_dates, form_group,
    release_marks, hide_marks, remove_assignment;

/* marking.c */
Handler grade_handins, list_classes, grade_upload, read_marks, read_dossier, override_mark,
    confirm_mark, adjust_total, fill_sheet, download_feedback;
