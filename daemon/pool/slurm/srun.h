/* What we tell srun, and what it tells us. */
#pragma once

#include "config.h"

/* The arguments with which this program becomes the keeper of an srun that asks for an allocation.
 * `excluded` is a comma-separated list of nodes, and `memory_mb` may be 0. */
char **srun_first_command(const SlurmConfig *slurm, int memory_mb, const char *excluded);
/* The same for one that joins the allocation `job`, where this program already lies at `copy`. */
char **srun_further_command(const SlurmConfig *slurm, const char *job, const char *copy);

typedef struct {
    char *job;         /* Slurm's number for the allocation; NULL until it has one */
    char *node;        /* NULL until the worker is launched */
    char *complaint;   /* the last errors, on one line; "" if there are none */
    bool lacks_memory; /* no node has the memory that was asked for */
    bool revoked;      /* Slurm ended the allocation, or lost the node */
    bool expired;      /* it did so at the time limit */
    bool crashed;      /* the worker itself failed */
} SrunReport;

/* Reads what srun has written to its standard error so far. */
SrunReport srun_report(const char *log);
void srun_report_clear(SrunReport *report);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SrunReport, srun_report_clear)

/* What to do about a complaint that concerns no single node. */
const char *srun_cure(const char *complaint);
