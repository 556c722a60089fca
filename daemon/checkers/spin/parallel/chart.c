#include "checkers/spin/parallel/chart.h"

#include <stdlib.h>

#define CASE_START "\n\tcase "
#define STATEMENT_MARK "reached["
#define GOTO_CASE 1
#define ELSE_CASE 2
#define MOST_CASES (1 << 20)
#define TOO_LONG "the processes have too many statements"

static BoundProctype proctype_of(const Chart *chart, unsigned type)
{
    BoundProctype proctype;
    chart->tables->describe(type, &proctype);
    return proctype;
}

unsigned chart_state_count(const Chart *chart, unsigned type)
{
    return proctype_of(chart, type).state_count;
}

typedef struct {
    uint16_t traits;
    uint8_t role;
} Case;

/* How many of a case's statements there are of each LineKind. */
typedef struct {
    unsigned of[LINE_SHARED - LINE_UNKNOWN + 1], all;
} Census;

#define COUNT(census, kind) ((census).of[(kind)-LINE_UNKNOWN])

static LineKind kind_of(const Chart *chart, size_t type, size_t state, const GString *lines)
{
    if (type >= chart->type_count || state >= chart_state_count(chart, type) ||
        lines->len > G_MAXSHORT)
        return LINE_UNKNOWN;
    const short *source = proctype_of(chart, type).lines;
    if (!source || source[state] < 1 || (size_t)source[state] > lines->len)
        return LINE_UNKNOWN;
    char kind = lines->str[source[state] - 1];
    return kind > LINE_UNKNOWN && kind <= LINE_SHARED ? (LineKind)kind : LINE_UNKNOWN;
}

/* A case marks each statement that SPIN has merged into it as reached[TYPE][STATE]. */
static Census census_of(const Chart *chart, const char *code, const GString *lines)
{
    Census census = {0};
    for (const char *mark = code; (mark = strstr(mark, STATEMENT_MARK));) {
        char *rest;
        size_t type = strtoul(mark + strlen(STATEMENT_MARK), &rest, 10);
        mark = rest;
        if (g_str_has_prefix(rest, "][") && g_ascii_isdigit(rest[2])) {
            COUNT(census, kind_of(chart, type, strtoul(rest + 2, NULL, 10), lines))++;
            census.all++;
        }
    }
    return census;
}

/* Words in a string of the model's can add a trait, which is always the cautious side. */
static Case read_case(const Chart *chart, const char *code, const GString *lines)
{
    bool sends = strstr(code, "qsend("), receives = strstr(code, "qrecv(") || strstr(code, "XX");
    bool channels = sends || receives || strstr(code, "q_len(") || strstr(code, "q_full(") ||
                    strstr(code, "Q_has(");
    bool starts_or_ends = strstr(code, "addproc(") || strstr(code, "delproc(");
    bool writes = sends || strstr(code, "XX") || strstr(code, "addproc(") || strstr(code, "bup.") ||
                  strstr(code, "sv_save(") || strstr(code, "set_priority(");
    bool times_out = strstr(code, "trpt->tau"), quiet = !starts_or_ends && !times_out;

    Census census = census_of(chart, code, lines);
    unsigned own = COUNT(census, LINE_PRIVATE);
    bool plain = sends != receives && own + COUNT(census, LINE_SHARED) + 1 == census.all &&
                 !COUNT(census, LINE_UNKNOWN);
    bool private = quiet && !channels && own && own == census.all;
    /* Where all channels are rendezvous, a send does not ask for room, so it cannot be peeked at.
     */
    bool transfer = quiet && plain && COUNT(census, LINE_PRIVATE_TRANSFER) &&
                    own + 1 == census.all && (receives || strstr(code, "q_full("));
    return (Case){
        (sends ? OPTION_SENDS : 0) | (receives ? OPTION_RECEIVES : 0) |
            (writes ? OPTION_WRITES : 0) | (times_out ? OPTION_READS_TIMEOUT : 0) |
            (private ? OPTION_PRIVATE : 0) | (transfer ? OPTION_TRANSFER : 0) |
            (channels ? OPTION_USES_CHANNELS : 0) |
            (starts_or_ends || (sends && chart->tables->has_rendezvous) ? OPTION_INVOLVED : 0),
        !plain  ? BOUND_LOOKS
        : sends ? BOUND_SENDS
                : BOUND_RECEIVES};
}

/* Of Case, by number. */
static GArray *read_cases(Chart *chart, const char *moves, const char *private_lines)
{
    GArray *cases = g_array_new(false, true, sizeof(Case));
    g_array_set_size(cases, ELSE_CASE + 1);
    g_autoptr(GString) lines = g_string_new(private_lines);
    g_auto(GStrv) parts = g_strsplit(moves, CASE_START, -1);
    for (char **code = parts + (*parts != NULL); *code; code++) {
        unsigned long number = strtoul(*code, NULL, 10);
        if (number > MOST_CASES) {
            chart->obstacle = TOO_LONG;
            break;
        }
        if (number >= cases->len)
            g_array_set_size(cases, number + 1);
        if (number > ELSE_CASE)
            g_array_index(cases, Case, number) = read_case(chart, *code, lines);
    }
    g_array_index(cases, Case, GOTO_CASE).traits = OPTION_PRIVATE;
    g_array_index(cases, Case, ELSE_CASE).traits = OPTION_PRIVATE | OPTION_ELSE;
    chart->fickle_channels =
        chart->tables->watches_control ||
        g_regex_match_simple(
            "boq != (?!-1)((?!spind_name)|.*(q_len|q_full|qrecv|Q_has|Pptr|spind_instance|trpt))",
            moves, G_REGEX_RAW, 0);
    if (strstr(moves, "addqueue("))
        chart->obstacle = "a channel is made in the middle of a process";
    return cases;
}

static void add_places(Chart *chart, unsigned type, const GArray *cases, GArray *options)
{
    const BoundTables *tables = chart->tables;
    BoundProctype proctype = proctype_of(chart, type);
    for (int state = 0; state < proctype.state_count; state++) {
        Place *place = chart_place(chart, type, state);
        bool accepts =
            proctype.accepts[state] && (proctype.is_claim || !tables->seeks_non_progress);
        chart->accepts_outside_claim |= accepts && !proctype.is_claim;
        place->traits = (proctype.ends[state] ? 0 : PLACE_UNFINISHED) |
                        (accepts ? PLACE_ACCEPTS : 0) |
                        (proctype.progresses[state] ? PLACE_PROGRESSES : 0) |
                        (proctype.watched[state] ? PLACE_WATCHED : 0);
        for (BoundOption option = {0}; tables->option(type, state, place->count, &option);) {
            Case known = (guint)option.forw < cases->len ? g_array_index(cases, Case, option.forw)
                                                         : (Case){0};
            option.traits = known.traits;
            option.role = known.role;
            if (option.atomic || option.escape || !option.st || tables->watches_control)
                option.traits |= OPTION_INVOLVED;
            place->traits |= option.traits & OPTION_RECEIVES ? PLACE_RECEIVES : 0;
            if (proctype.is_claim && tables->has_claim && !tables->seeks_non_progress &&
                option.traits & (OPTION_WRITES | OPTION_READS_TIMEOUT))
                chart->obstacle = "the claim changes the state, or reads timeout";
            if (proctype.is_claim && option.escape)
                chart->obstacle = "the claim has an unless";
            g_array_append_val(options, option);
            if (++place->count == UINT16_MAX) {
                chart->obstacle = "a statement has too many options";
                return;
            }
        }
    }
}

/* Sets `bit` in the mark of each state that `from` reaches by `arcs`, which lists each state's. */
static void spread(GPtrArray *arcs, unsigned from, guint8 *marks, guint8 bit)
{
    g_autoptr(GArray) queue = g_array_new(false, false, sizeof from);
    g_array_append_val(queue, from);
    for (guint i = 0; i < queue->len; i++) {
        const GArray *next = arcs->pdata[g_array_index(queue, unsigned, i)];
        for (guint j = 0; j < next->len; j++) {
            unsigned state = g_array_index(next, unsigned, j);
            if (!(marks[state] & bit))
                g_array_append_val(queue, state);
            marks[state] |= bit;
        }
    }
}

static GPtrArray *no_arcs(unsigned count)
{
    GPtrArray *arcs = g_ptr_array_new_full(count, (GDestroyNotify)g_array_unref);
    while (arcs->len < count)
        g_ptr_array_add(arcs, g_array_new(false, false, sizeof(unsigned)));
    return arcs;
}

static void find_claim_cycles(Chart *chart, unsigned type)
{
    enum { AFTER = 1, BEFORE = 2 };
    unsigned count = chart_state_count(chart, type);
    g_autoptr(GPtrArray) forward = no_arcs(count), backward = no_arcs(count);
    for (unsigned state = 0; state < count; state++)
        place_each_option (option, chart_place(chart, type, state)) {
            unsigned target = option->st ? (unsigned)option->st : state;
            g_array_append_val(forward->pdata[state], target);
            g_array_append_val(backward->pdata[target], state);
        }
    for (unsigned seed = 0; seed < count; seed++) {
        const Place *place = chart_place(chart, type, seed);
        if (!(place->traits & PLACE_ACCEPTS) || place->cycle)
            continue;
        g_autofree guint8 *marks = g_new0(guint8, count);
        spread(forward, seed, marks, AFTER);
        spread(backward, seed, marks, BEFORE);
        for (unsigned state = 0; state < count; state++)
            if (marks[state] == (AFTER | BEFORE))
                chart_place(chart, type, state)->cycle = seed + 1;
    }
}

static bool fits_first_word(const Chart *chart)
{
    const BoundTables *tables = chart->tables;
    unsigned most_states = 0;
    for (unsigned type = 0; type < chart->type_count; type++)
        most_states = MAX(most_states, chart_state_count(chart, type));
    return tables->type_mask == ((1U << chart->type_bits) - 1) << CHART_PID_BITS &&
           (chart->place_mask & (chart->place_mask + 1)) == 0 &&
           most_states - 1 <= chart->place_mask >> chart->type_bits;
}

void chart_init(Chart *chart, const Binding *binding, const char *moves, const char *private_lines)
{
    const BoundTables *tables = binding->tables;
    *chart = (Chart){.tables = tables,
                     .type_count = binding->type_count,
                     .type_bits = __builtin_popcount(tables->type_mask),
                     .place_mask = (tables->type_mask | tables->state_mask) >> CHART_PID_BITS};
    if (!fits_first_word(chart)) {
        chart->obstacle = TOO_LONG;
        return;
    }
    chart->places = g_new0(Place, chart->place_mask + 1);
    g_autoptr(GArray) cases = read_cases(chart, moves, private_lines);
    GArray *options = g_array_new(false, false, sizeof(BoundOption));
    for (unsigned type = 0; type < chart->type_count; type++)
        add_places(chart, type, cases, options);
    BoundOption *next = chart->options = (BoundOption *)g_array_free(options, false);
    for (unsigned type = 0; type < chart->type_count; type++) {
        for (unsigned state = 0; state < chart_state_count(chart, type); state++) {
            chart_place(chart, type, state)->first = next;
            next += chart_place(chart, type, state)->count;
        }
        if (proctype_of(chart, type).is_claim)
            find_claim_cycles(chart, type);
    }
}
