/* A run of a model as text, which a simulation can follow whatever property it was found for.
 * Each word is "PID.NUMBER" for a step, "+PID.NUMBER" for a move that is not shown as one, or "-"
 * for a step that is no move by itself. A number stands for a statement, and 0 for the end. */
#pragma once

#include "checkers/promela/subject.h"

/* Numbers from here on stand for moves of our own, and hold for one listing alone. */
#define ROUTE_OWN_NUMBERS 100000000

typedef struct {
    const Subject *subject;
    GArray *numbers;       /* of guint, by line of the listing */
    GPtrArray *statements; /* by number */
} Numbering;

Numbering numbering_new(const Subject *subject);
void numbering_clear(Numbering *numbering);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Numbering, numbering_clear)
guint numbering_of_line(const Numbering *numbering, guint64 line);
/* Whether it is a `skip` or a jump, which SPIN may leave out or merge, or one of our own. */
bool numbering_is_optional(const Numbering *numbering, guint number);

typedef struct {
    Numbering numbering;
    GString *text;
    guint number; /* of the last step */
    gint64 depth;
} RouteWriter;

RouteWriter route_writer_new(const Subject *subject);
void route_writer_clear(RouteWriter *writer);
/* For each statement of a replay, at that line of the listing and that count of spin's. */
void route_write_step(RouteWriter *writer, int pid, guint64 line, gint64 depth, bool shown);
void route_write_end(RouteWriter *writer, int pid);

typedef struct {
    guint pid, number;
} RouteMove;

/* The moves, as RouteMove, of at most `steps` steps. They never end within a d_step. */
GArray *route_read(const char *route, gint64 steps, GError **error);
