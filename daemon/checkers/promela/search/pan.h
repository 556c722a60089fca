/* Builds and runs pan for one subject with given settings. Knows the flags, and no policy. */
#pragma once

#include "checkers/promela/subject.h"
#include "checkers/spin/pan_report.h"
#include "checkers/spin/verifier.h"

typedef struct {
    VerifierTier tier;
    bool reduce;
    int vector; /* -DVECTORSZ, or 0 for pan's own */
    int nfair;  /* -DNFAIR, or 0 for pan's own */
} PanBuild;

typedef struct {
    gint64 depth;
    bool stop_at_depth; /* otherwise pan turns back there and searches on */
    int table_bits;
    double patience; /* as in Stage */
} PanRun;

typedef struct {
    Job *job;
    const Subject *subject;
    char *header;   /* pan.h */
    bool unmerged;  /* spin needed -o3 */
    bool fair;      /* until pan_keep_to_finite_runs */
    PanBuild build; /* for the next run */
    char *built;    /* the flags that ./pan was compiled with */
    char *output;   /* of the last run */
    PanReport report;
    bool by_parallel;      /* the report is that of our own search */
    bool parallel_refused; /* which has found that it cannot search this subject */
    int module_vector;     /* that its module was compiled with, or 0 */
    bool misdeclared;      /* an xr or xs line proved untrue */
    char *crowded; /* a proctype that `p@label` was ambiguous about, as pan calls it; or NULL */
} Pan;

/* The generate stage. `pan` starts zeroed. */
bool pan_generate(Pan *pan, Job *job, const Subject *subject, GError **error);
/* Compiles if `build` has changed, runs, and fills `report`, even if a limit makes it fail. */
bool pan_run(Pan *pan, const PanRun *run, GError **error);
/* Takes what a search printed. */
void pan_keep_output(Pan *pan, const char *output);
/* From now on it reports only runs that end or deadlock, which are all fair. */
bool pan_keep_to_finite_runs(Pan *pan, GError **error);
/* From now on a step with a run-time error leads nowhere, and the search goes on. */
bool pan_pass_over_errors(Pan *pan, GError **error);
/* A shell script that replays the trail, if there is one, and repeats the last run by hand. */
char *pan_commands(const Pan *pan, bool has_trail);
void pan_clear(Pan *pan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pan, pan_clear)
