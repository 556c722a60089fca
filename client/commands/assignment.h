/* The actions of `spinctl assignment`. */
#pragma once

#include "cli.h"

/* assignment_rubric.c */
extern const Command assignment_add, assignment_check, assignment_get, assignment_remove;
/* assignment_term.c */
extern const Command assignment_list, assignment_extend, assignment_group;
/* assignment_marks.c */
extern const Command assignment_grade, assignment_release, assignment_unrelease;

/* Prints the reply's JSON or, for a person, this line. */
void assignment_say(const Cli *cli, const cJSON *json, const char *format, ...) G_GNUC_PRINTF(3, 4);
