/* The parallel search as a program. It runs as a stage in a folder that holds pan.m and a compiled
 * module, reads the kinds of the model's lines from its input, and reports in pan's words and trail
 * format. */
#pragma once

#define PARALLEL_FLAG "--search"
/* Printed, with the reason, for a model that it cannot search. */
#define PARALLEL_OBSTACLE "spind: left to pan: "
/* Printed if no trail to such a finding has fewer steps. */
#define PARALLEL_SHORTEST "spind: breadth first"

/* Printed before the report on each question. */
#define PARALLEL_QUESTION "spind: question "
/* The trail of each question after the first has its number, from 0, at the end of its name. */
char *parallel_trail_name(unsigned question);

/* What the statement on a line touches besides its process's own variables. */
typedef enum {
    LINE_UNKNOWN = '0',
    LINE_PRIVATE = '1',
    LINE_PRIVATE_TRANSFER = '2', /* the channel of its plain send or receive */
    LINE_SHARED_TRANSFER = '3',  /* that, and shared variables */
    LINE_SHARED = '4',           /* shared variables, but no channel */
} LineKind;

/* The main function of `spind PARALLEL_FLAG --ask=QUESTION... OPTION... [-- OPTIMISER...]`. */
int parallel_main(int argc, char **argv);
