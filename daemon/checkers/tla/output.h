/* Reads what the launcher prints: the messages of TLC's -tool mode, its own in the same frames, and
 * the plain lines of the translator and the parser.
 *
 * A spec's strings can appear in messages, so no verdict rests on one that they could imitate. It
 * rests on the status in the launcher's last message, and on the last totals before that. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    TLC_STACK_OVERFLOW = 1005,
    TLC_CALL_STACK = 2103,
    TLC_FALSE_ASSUMPTION = 2104,
    TLC_INITIAL_INVARIANT = 2107,
    TLC_INITIAL_PROPERTY = 2108,
    TLC_INCOMPLETE_STATE = 2109,
    TLC_TEMPORAL_PROPERTY = 2116,
    TLC_BACK_TO_STATE = 2122,
    TLC_DEPTH = 2194,
    TLC_TOTALS = 2199,
    TLC_PROGRESS = 2200,
    TLC_STATE = 2217,
    TLC_STUTTERING = 2218,
    TLC_UNASSIGNED_CONSTANT = 2222,
    TLC_FALSE_INVARIANT = 2230,
    TLC_FALSE_PROPERTY = 2237,
    TLC_TAUTOLOGY = 2253,
    TLC_VERSION = 2262,
    TLC_LIVENESS_WITH_SYMMETRY = 2279,
    LAUNCHER_TRANSLATED = 9001,      /* CPU time and time of day, in ms */
    LAUNCHER_PROGRESS = 9002,        /* distinct states so far, depth, and bytes in use */
    LAUNCHER_LINES = 9003,           /* a module, then the user's line for each of its lines */
    LAUNCHER_ASSUMED = 9004,         /* the place of a conjunct of the spec that is no fairness */
    LAUNCHER_OWN_TRANSLATION = 9006, /* a module, the marker's line, and kept, edited or differs */
    LAUNCHER_NEVER_ENABLED = 9007,   /* an action, and its place on the next line */
    LAUNCHER_TOUR = 9008,            /* see checkers/grading/tla/tour.h */
    LAUNCHER_BARRED = 9009,          /* the place of a fair action that the spec does not allow */
    LAUNCHER_DESCRIBED = 9010,  /* a name and its level, then a line each for what it depends on */
    LAUNCHER_ASYMMETRIC = 9011, /* the SYMMETRY is untrue, so TLC's success proves nothing */
    LAUNCHER_SYMMETRY_SAMPLED = 9012, /* it was tried on only a part of the states */
} TlcCode;

typedef enum { TLC_INFO, TLC_ERROR, TLC_BUG, TLC_WARNING } TlcSeverity;

typedef enum {
    TLC_UNFINISHED = -1,
    TLC_SUCCESS = 0,
    TLC_DEADLOCK = 11,
    TLC_INVARIANT = 12,
    TLC_PROPERTY = 13,
    TLC_ASSERTION = 14,
    LAUNCHER_BAD_ALGORITHM = 20,
    LAUNCHER_SLOW_TRANSLATION = 21,
    LAUNCHER_TOO_DEEP = 22,
    LAUNCHER_UNREADABLE_CONFIG = 23,
    LAUNCHER_ONLY_READ = 24,
    LAUNCHER_NO_SUCH_MUTANT = 25,
    LAUNCHER_TOO_LONG = 26,
    TLC_BAD_MODULE = 150,
    TLC_BAD_CONFIG = 151,
} TlcStatus;

typedef struct {
    int code, severity;
    GString *body; /* without the frames of nested messages */
} TlcMessage;

typedef struct {
    int status;        /* a TlcStatus, or another exit status of TLC */
    GArray *messages;  /* of TlcMessage */
    GString *plain;    /* the lines between messages */
    gint64 states;     /* distinct; at least this many if unfinished */
    gint64 steps;      /* generated, with repetitions; 0 if TLC did not say */
    gint64 queued;     /* states left unexplored; -1 if TLC did not say */
    gint64 depth;      /* the steps to the farthest state */
    GHashTable *lines; /* use tlc_output_line */
} TlcOutput;

TlcOutput *tlc_output_read(const char *text);
void tlc_output_free(TlcOutput *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlcOutput, tlc_output_free)

/* NOLINTBEGIN(bugprone-macro-parentheses): `message` is being declared */
#define tlc_each(message, output)                                                                  \
    for (const TlcMessage *message = (const TlcMessage *)(output)->messages->data; message->body;  \
         message++)
/* NOLINTEND(bugprone-macro-parentheses) */

typedef struct {
    guint64 states, depth, bytes;
} TlcProgress;

/* The latest progress near the end of what a running launcher has printed. False if there is none.
 */
bool tlc_output_progress(const GString *text, TlcProgress *progress);

/* The body of the last message with this code, or NULL. */
const char *tlc_output_last(const TlcOutput *output, TlcCode code);
/* NULL if there is none. */
const TlcMessage *tlc_output_first_error(const TlcOutput *output);
/* The user's line behind a line of a module as TLC saw it, after translation. */
unsigned tlc_output_line(const TlcOutput *output, const char *module, unsigned line);

/* The groups of the first match, after the whole of it; NULL without one. `.` matches newlines. */
char **tlc_match(const char *pattern, const char *text);
