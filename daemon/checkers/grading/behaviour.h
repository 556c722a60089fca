/* Judges a student's property by how it behaves: it must hold on the reference, and fail on broken
 * models, which are the teacher's or copies of the reference that each lack something. The trial
 * keeps those in the resolved task file's "yardstick", beside the reference's "model". */
#pragma once

#include "checkers/checker.h"

/* The answer to a question that decides no test. */
typedef enum {
    PROBE_UNKNOWN,    /* the question cannot be put to this model */
    PROBE_UNFINISHED, /* the search met a limit */
    PROBE_UNCHANGED,  /* the variant is the model itself, so nothing was searched */
    PROBE_HOLDS,
    PROBE_VIOLATED,
    PROBE_DEADLOCK,
} ProbeResult;

typedef struct {
    const char *path;
    int mutant; /* which one, from 0; negative for the model as it stands */
    bool broken;
} TrialModel;

/* A property, and how its language tries it on a model. */
typedef struct {
    Job *job;
    ProbeResult (*try_on)(void *data, TrialModel model);
    void *data;
} Candidate;

/* For the teacher's property. These add to the yardstick's "broken" models those that it fails on.
 * The first refuses any other of the teacher's; the second tries the mutants from `first` on. */
bool behaviour_list_teachers(Candidate teachers, cJSON *yardstick, GError **error);
void behaviour_list_mutants(Candidate teachers, cJSON *yardstick, int first, int most_tried,
                            int most_kept);

/* For a student's. Returns the "behaviour" that it adds to the plan's info. */
cJSON *behaviour_judge(Candidate students, Plan *plan);
