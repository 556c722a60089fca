/* The parallel search as a program. It runs as a stage in a folder that holds pan.m and a compiled
 * module, reads the private lines from its input, and reports in pan's words and trail format. */
#pragma once

#define PARALLEL_FLAG "--search"
/* Printed, with the reason, for a model that it cannot search. */
#define PARALLEL_OBSTACLE "spind: left to pan: "
/* Printed if no trail to such a finding has fewer steps. */
#define PARALLEL_SHORTEST "spind: breadth first"

/* The main function of `spind PARALLEL_FLAG OPTION... [-- OPTIMISER...]`. */
int parallel_main(int argc, char **argv);
