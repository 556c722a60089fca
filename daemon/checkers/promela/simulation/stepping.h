/* Has pan take one run of a model, step by step. */
#pragma once

#include "checkers/promela/evidence/route.h"
#include "checkers/promela/search/pan.h"

typedef struct {
    const GArray *route; /* of RouteMove, which comes first */
    gint64 steps;        /* to take at random after it */
    guint64 seed;
} Wish;

typedef struct {
    int pid;
    guint64 line; /* of the listing */
    bool ends;    /* the process is removed */
} Part;

/* A move that can come next. A rendezvous has two parts. */
typedef struct {
    int parts;
    Part part[2];
} Offer;

typedef struct {
    GBytes *trail;
    GArray *offers; /* of Offer */
    int holder;     /* that goes on inside an atomic sequence, or -1 */
} Walk;

/* `pan` is newly generated. Its report is PAN_HOLDS, unless the run ends in an error. */
bool stepping_walk(Pan *pan, const Numbering *numbering, const Wish *wish, Walk *walk,
                   GError **error);
/* What such a pan has printed. `lines` are its transitions'. */
Walk walk_read(char *output, const GArray *lines);
void walk_clear(Walk *walk);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Walk, walk_clear)
