#include "checkers/grading/tla/tour.h"

#include "checkers/grading/hollow.h"
#include "checkers/tla/behaviour.h"

#include <string.h>

/* Where TLC has stopped at a violation, the spec may have no end. */
#define MOST_STATES_OF_REFERENCE "20000"
#define MOST_STATES_OF_ANSWER "200000"
#define ALL_STATES "2147483647"

typedef enum { STILL, DIVERSE, CHANGES, RECURS } Level;

typedef struct {
    char **fields; /* owns the texts */
    bool gap, telling;
    Level level;
    const char *at_halts, *instance, *text;
} Signal;

typedef struct {
    char **facts;
    GArray *signals;
} Tour;

static void signal_clear(void *signal)
{
    g_strfreev(((Signal *)signal)->fields);
}

static void tour_clear(Tour *tour)
{
    g_strfreev(tour->facts);
    g_array_unref(tour->signals);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tour, tour_clear)

static bool says(const Tour *tour, const char *fact)
{
    return g_strv_contains((const char *const *)tour->facts, fact);
}

static Tour tour_read(const char *report)
{
    g_auto(GStrv) lines = g_strsplit(*report ? report : " ", "\n", -1);
    Tour tour = {g_strsplit(lines[0], " ", -1), g_array_new(true, false, sizeof(Signal))};
    g_array_set_clear_func(tour.signals, signal_clear);
    for (char **line = lines + 1; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, "\t", 6);
        if (g_strv_length(fields) < 6)
            continue;
        Signal signal = {.gap = strcmp(fields[0], "gap") == 0,
                         .level = CLAMP(*fields[1] - '0', STILL, RECURS),
                         .telling = strcmp(fields[2], "telling") == 0,
                         .at_halts = fields[3],
                         .instance = fields[4],
                         .text = fields[5]};
        signal.fields = g_steal_pointer(&fields);
        g_array_append_val(tour.signals, signal);
    }
    return tour;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `signal` is being declared */
#define each_signal(signal, tour)                                                                  \
    for (const Signal *signal = (const Signal *)(tour)->signals->data; signal->text; signal++)
/* NOLINTEND(bugprone-macro-parentheses) */

void tour_ask(TlaSpec *spec, bool expected, bool of_reference, const char *teachers)
{
    tla_spec_tell(spec, "teachers", teachers);
    if (expected)
        tla_spec_tell(spec, "tourIfHolds", ALL_STATES);
    else
        tla_spec_tell(spec, "tourIfViolated",
                      of_reference ? MOST_STATES_OF_REFERENCE : MOST_STATES_OF_ANSWER);
}

cJSON *tour_profile(const TlcOutput *output, const char *teachers)
{
    const char *report = tlc_output_last(output, LAUNCHER_TOUR);
    if (!report)
        return NULL;
    g_auto(GStrv) lines = g_strsplit(report, "\n", -1);
    g_autoptr(GString) kept = g_string_new(lines[0]);
    for (char **line = lines + 1; *lines && *line; line++)
        if (strstr(*line, "\ttelling\t"))
            g_string_append_printf(kept, "\n%s", *line);
    cJSON *profile = cJSON_CreateObject();
    json_set_text(profile, "tour", kept->str);
    json_set_text(profile, "teachers", teachers);
    json_set_flag(profile, "late", tla_behaviour_length(output) > 0);
    return profile;
}

/* Whether `signal` of this tour does what the reference's `wanted` does. */
typedef bool Match(const Tour *tour, const Signal *signal, const Signal *wanted);

static bool is_as_lively(const Tour *tour, const Signal *signal, const Signal *wanted)
{
    Level enough = wanted->gap ? DIVERSE : wanted->level;
    /* A constraint on a counter leaves no cycle to find. */
    return signal->level >= (says(tour, "constrained") ? MIN(enough, CHANGES) : enough);
}

static bool halts_alike(G_GNUC_UNUSED const Tour *tour, const Signal *signal, const Signal *wanted)
{
    return strcmp(wanted->at_halts, "either") == 0 ||
           strcmp(signal->at_halts, wanted->at_halts) == 0;
}

static bool is_kin(const Signal *one, const Signal *other)
{
    return one->gap == other->gap && strcmp(one->text, other->text) == 0;
}

/* An answer may have other names for its processes, so it need only match for as many of them. */
static bool falls_short(const Tour *reference, const Tour *answer, const Signal *wanted,
                        Match *matches)
{
    int lacking = 0;
    bool met = false, missed = false;
    each_signal (signal, reference)
        lacking += is_kin(signal, wanted) && matches(reference, signal, wanted);
    each_signal (signal, answer) {
        if (!is_kin(signal, wanted))
            continue;
        bool match = matches(answer, signal, wanted);
        bool same = strcmp(signal->instance, wanted->instance) == 0;
        lacking -= match;
        met |= same && match;
        missed |= same && !match;
    }
    return lacking > 0 && (missed || !met);
}

static char *doubt_signals(const Tour *reference, const Tour *answer)
{
    static const char *const DEEDS[] = {[DIVERSE] = "has a single value",
                                        [CHANGES] = "never changes",
                                        [RECURS] = "does not change again and again"};
    each_signal (wanted, reference)
        if (falls_short(reference, answer, wanted, is_as_lively)) {
            Signal once = *wanted;
            once.level = MIN(once.level, CHANGES);
            Level level = falls_short(reference, answer, &once, is_as_lively) ? once.level : RECURS;
            return g_strdup_printf("%s%s%s%s`%s` %s, unlike in the reference",
                                   *wanted->instance ? "for " : "", wanted->instance,
                                   *wanted->instance ? ", " : "",
                                   wanted->gap ? "the two sides of " : "", wanted->text,
                                   wanted->gap ? "never part or never meet" : DEEDS[MAX(level, 1)]);
        }
    return NULL;
}

static bool hides_deadlock(const Tour *reference, const Tour *answer)
{
    if (!says(reference, "minds_halts") || !says(reference, "whole") || says(answer, "never_halts"))
        return false;
    each_signal (wanted, reference)
        if (falls_short(reference, answer, wanted, halts_alike))
            return true;
    return says(reference, "never_halts");
}

static bool lacks(const Tour *reference, const Tour *answer, const char *fact)
{
    return says(reference, fact) && !says(answer, fact);
}

/* Beside properties, the shape of a spec and its assertions are the student's own business. */
static const char *doubt_shape(const Tour *reference, const Tour *answer, int status)
{
    bool observes = reference->signals->len > 0;
    bool ends = lacks(reference, answer, "goes_on") && !says(answer, "constrained");
    if ((!observes || status != TLC_SUCCESS) && lacks(reference, answer, "chooses"))
        return "the spec has a single behaviour, where the reference has many";
    if (status == TLC_DEADLOCK && ends)
        return "every behaviour ends in the deadlock, which the reference can also avoid";
    if (!observes && lacks(reference, answer, "asserts"))
        return "no behaviour reaches an assertion, as one of the reference's does";
    return status == TLC_SUCCESS && hides_deadlock(reference, answer)
               ? "idle steps hide a deadlock: the spec halts where the reference never does"
               : NULL;
}

/* What follows `prefix` in a fact that is the answer's alone, or NULL. */
static const char *find_own(const Tour *reference, const Tour *answer, const char *prefix)
{
    for (char **fact = answer->facts; *fact; fact++)
        if (g_str_has_prefix(*fact, prefix) && !says(reference, *fact))
            return *fact + strlen(prefix);
    return NULL;
}

static char *doubt_constants(const Tour *reference, const Tour *answer)
{
    const char *own = find_own(reference, answer, "replacement:");
    return own ? g_strdup_printf("the spec defines %.*s, which the .cfg puts in place of a "
                                 "constant, unlike the reference",
                                 (int)strcspn(own, ":"), own)
               : NULL;
}

/* The teacher vouches only for the way in which the reference's search is narrowed. */
static char *doubt_narrowing(const Tour *reference, const Tour *answer)
{
    const char *hidden = find_own(reference, answer, "hides:");
    if (hidden)
        return g_strdup_printf("the VIEW leaves out the variable %s, so TLC may miss states",
                               hidden);
    bool own_view = find_own(reference, answer, "view:");
    if (!own_view && !(says(answer, "constrained") && find_own(reference, answer, "constraint:")))
        return NULL;
    return g_strdup_printf("the spec defines the %s unlike the reference, so TLC may miss states",
                           own_view ? "VIEW" : "CONSTRAINT");
}

char *tour_doubt(const cJSON *profile, const TlcOutput *output)
{
    const char *report = tlc_output_last(output, LAUNCHER_TOUR);
    if (!report)
        return NULL;
    if (json_flag(profile, "late") && tla_behaviour_length(output) == 0)
        return g_strdup("the violation is there from the start, where the reference takes steps");
    g_auto(Tour) reference = tour_read(json_text_or_empty(profile, "tour"));
    g_auto(Tour) answer = tour_read(report);
    g_autofree char *doubt = doubt_constants(&reference, &answer);
    if (doubt)
        return g_steal_pointer(&doubt);
    if (output->status == TLC_SUCCESS)
        doubt = doubt_narrowing(&reference, &answer);
    if (!doubt)
        doubt = doubt_signals(&reference, &answer);
    if (!doubt)
        doubt = g_strdup(doubt_shape(&reference, &answer, output->status));
    return doubt && !says(&answer, "whole") ? g_strdup(HOLLOW_TOO_LARGE) : g_steal_pointer(&doubt);
}
