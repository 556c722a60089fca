/* Runs our own search in pan's place: on the same pan.c, and with the same kind of report. */
#pragma once

#include "checkers/promela/search/pan.h"
#include "checkers/spin/parallel/question.h"

typedef struct {
    bool reduce;
    gint64 most_depth, most_states; /* 0 for no bound */
    double patience;                /* as in Stage */
    const GArray *questions;        /* of Question, in place of the subject's own; or NULL */
} ParallelSearch;

/* Whether it may support the subject. It can still find out that it does not. */
bool parallel_search_suits(const Pan *pan);
/* Whether its reduction is sound and has anything to work on. */
bool parallel_search_reduces(const Pan *pan);
/* As pan_run. */
bool parallel_search_run(Pan *pan, const ParallelSearch *search, GError **error);
