#include "commands/commands.h"

extern const Command command_run, command_submit, command_lint, command_wait, command_show;
extern const Command command_export, command_replay, command_report, command_simulate;
extern const Command command_runs, command_results, command_diff, command_rerun;
extern const Command command_backup, command_prune;
extern const Command command_status, command_cancel, command_priority, command_doctor, command_stop;
extern const Command command_grade, command_marks, command_override, command_confirm,
    command_adjust;
extern const Command command_assignment, command_handin, command_feedback, command_web;

/* clang-format off */
const Command *const COMMANDS[] = {
    &command_run,
    &command_submit,
    &command_wait,
    &command_web,
    &command_lint,
    &command_simulate,
    &command_show,
    &command_replay,
    &command_export,
    &command_report,
    &command_runs,
    &command_results,
    &command_diff,
    &command_rerun,
    &command_grade,
    &command_marks,
    &command_override,
    &command_confirm,
    &command_adjust,
    &command_assignment,
    &command_handin,
    &command_feedback,
    &command_status,
    &command_cancel,
    &command_priority,
    &command_doctor,
    &command_backup,
    &command_prune,
    &command_stop,
    NULL,
};
/* clang-format on */
