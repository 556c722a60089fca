#include "checkers/spin/pan_report.h"

#include "checkers/spin/parallel/program.h"
#include "spind/text.h"

#include <signal.h>
#include <string.h>

#define LARGEST_COUNT 1e15
#define LONGEST_MESSAGE 300
#define PROGRESS_BYTES 512
#define FIRST_ERROR "pan:1: "
#define AT_DEPTH " (at depth "

/* In both tables the first row that matches counts. */
typedef struct {
    const char *pattern; /* for the whole line; `*` stands for any text */
    PanOutcome outcome;
} Sign;

/* These void any error that pan counts after them. */
static const Sign OBSTACLES[] = {
    {"pan: error, VECTORSZ too small*", PAN_NEEDS_VECTOR},
    {FIRST_ERROR "VECTORSZ is too small*", PAN_NEEDS_VECTOR},
    {"pan: error: too many processes --*", PAN_NEEDS_NFAIR},
    {"error: p.o. reduction not compatible*", PAN_NEEDS_FULL_SEARCH},
    {"pan: x? assertion violated*", PAN_NEEDS_FULL_SEARCH},
    {"error: proctype * inherits * 'else' stmnts", PAN_MODEL_ERROR},
    {"error: proctype * has unconditional self-loop", PAN_MODEL_ERROR},
    {PARALLEL_OBSTACLE "*", PAN_UNSUPPORTED},
    {"pan: out of memory", PAN_OUT_OF_MEMORY},
    {"pan: reached -DMEMLIM bound", PAN_OUT_OF_MEMORY},
    {"pan: event_trace not completed", PAN_TRACE},
    {0},
};

/* What follows FIRST_ERROR. An assertion quotes the model, so it comes before all looser rows. */
static const Sign ERRORS[] = {
    {"assertion violated - invalid array index", PAN_BAD_INDEX},
    {"assertion violated*", PAN_ASSERTION},
    {"division by zero*", PAN_DIVISION},
    {"c_* precondition false*", PAN_MODEL_ERROR},
    {"invalid end state*", PAN_DEADLOCK},
    {"acceptance cycle", PAN_ACCEPTANCE_CYCLE},
    {"accept stutter", PAN_ACCEPTANCE_CYCLE},
    {"accept cycle found", PAN_ACCEPTANCE_CYCLE},
    {"end state in claim reached", PAN_CLAIM_ENDED},
    {"non-progress cycle", PAN_NON_PROGRESS},
    {"event_trace error*", PAN_TRACE},
    {"depth limit reached", PAN_NEEDS_DEPTH},
    {"too many processes", PAN_TOO_MANY},
    {"too many queues", PAN_TOO_MANY},
    {"*partial order reduction invalid", PAN_NEEDS_FULL_SEARCH},
    {"x? chans cannot be used for rv", PAN_NEEDS_FULL_SEARCH},
    {"* violates po reduction", PAN_NEEDS_FULL_SEARCH},
    {"block* in d_step*", PAN_MODEL_ERROR},
    {"rv-attempt in d_step", PAN_MODEL_ERROR},
    {"too * parameters in send stmnt", PAN_MODEL_ERROR},
    {"missing pars in receive", PAN_MODEL_ERROR},
    {"too many fields in recv", PAN_MODEL_ERROR},
    {"wrong nr of msg fields in rcv", PAN_MODEL_ERROR},
    {"ref to un*", PAN_MODEL_ERROR},
    {"*poll*", PAN_MODEL_ERROR},
    {"* claim on uninitialized channel", PAN_MODEL_ERROR},
    {"non-determinism in *", PAN_MODEL_ERROR},
    {"priority is out of range", PAN_MODEL_ERROR},
    {"used: enabled(pid=thisproc)", PAN_MODEL_ERROR},
    {"*", PAN_CONFUSED},
    {0},
};

/* A violation stands beside these, but `errors: 0` means nothing. */
static const Sign DOUBTS[] = {
    {"Interrupted", PAN_INTERRUPTED},
    {"error: max search depth too small", PAN_NEEDS_DEPTH},
    {"Warning: Search not completed", PAN_CONFUSED},
    {"warning: *requires -? flag*", PAN_CONFUSED},
    {"warning: -a is disabled*", PAN_CONFUSED},
    {"warning: for p.o. reduction to be valid*", PAN_NEEDS_FULL_SEARCH},
    {"warning: use of a rendezvous stmnts in the escape*", PAN_NEEDS_FULL_SEARCH},
    {0},
};

static bool is_sign(const Sign *sign, const char *line)
{
    return (*sign->pattern == '*' || *sign->pattern == *line) &&
           g_pattern_match_simple(sign->pattern, line);
}

static bool find_sign(const Sign *signs, char **lines, PanReport *report)
{
    for (const Sign *sign = signs; sign->pattern; sign++)
        for (char **line = lines; *line; line++)
            if (is_sign(sign, *line)) {
                report->outcome = sign->outcome;
                report->message = text_excerpt(*line, LONGEST_MESSAGE);
                return true;
            }
    return false;
}

/* pan writes large counts as 1.2345678e+08. */
static gint64 read_count(const char *text, char **rest)
{
    double count = g_ascii_strtod(text, rest);
    return count > 0 ? (gint64)MIN(count, LARGEST_COUNT) : 0;
}

static gint64 number_after(const char *line, const char *mark)
{
    const char *found = g_strrstr(line, mark);
    return found ? read_count(found + strlen(mark), NULL) : 0;
}

static bool find_error(char **lines, PanReport *report)
{
    for (; *lines; lines++)
        if (g_str_has_prefix(*lines, FIRST_ERROR)) {
            const char *words = *lines + strlen(FIRST_ERROR), *end = g_strrstr(words, AT_DEPTH);
            g_autofree char *error = end ? g_strndup(words, end - words) : g_strdup(words);
            return find_sign(ERRORS, (char *[]){error, NULL}, report);
        }
    return false;
}

/* Returns whether the summary says `errors: 0`. */
static bool read_figures(char **lines, PanReport *report)
{
    bool clean = false;
    for (; *lines && !g_str_has_prefix(*lines, "unreached in "); lines++) {
        const char *line = *lines;
        char *rest;
        gint64 count = read_count(line, &rest);
        if (g_str_has_prefix(rest, " states, stored")) {
            report->states = count;
        } else if (g_str_has_prefix(line, "State-vector ")) {
            report->vector = MAX(report->vector, number_after(line, "State-vector "));
            report->depth = number_after(line, "depth reached ");
            clean = g_str_has_suffix(line, ", errors: 0");
        } else if (g_str_has_prefix(line, "pan: error, VECTORSZ too small")) {
            report->vector = number_after(line, "N>");
        }
    }
    return clean;
}

static void conclude(PanReport *report, PanOutcome outcome, const char *message)
{
    report->outcome = outcome;
    report->message = text_excerpt(message, LONGEST_MESSAGE);
}

/* pan leaves this line open while it works, so whatever stops it then continues the line. */
static void drop_resize_notices(char **lines)
{
    for (; *lines; lines++) {
        const char *end =
            g_str_has_prefix(*lines, "pan: resizing hashtable") ? strstr(*lines, ".. ") : NULL;
        if (end)
            memmove(*lines, end + 3, strlen(end + 3) + 1);
    }
}

void pan_report_read(const ProcessResult *result, PanReport *report)
{
    pan_report_clear(report);
    g_autofree char *valid = g_utf8_make_valid(result->output->str, -1);
    g_auto(GStrv) lines = g_strsplit_set(valid, "\n", -1);
    drop_resize_notices(lines);
    bool clean = read_figures(lines, report);
    /* A division that the compiler guards ends in a trap instruction. */
    bool divided = result->code == SIGFPE || result->code == SIGILL || result->code == SIGTRAP;
    /* A pan that has damaged its heap may not show it until it prints its last words. */
    bool died_when_interrupted =
        result->end == PROCESS_OUT_OF_CPU &&
        (result->code == SIGABRT || result->code == SIGSEGV || result->code == SIGBUS);
    if (result->end == PROCESS_SIGNALLED && divided)
        conclude(report, PAN_DIVISION, "division by zero");
    else if (result->end == PROCESS_SIGNALLED || died_when_interrupted)
        conclude(report, PAN_CRASHED, g_strsignal(result->code));
    else if (result->end != PROCESS_EXITED)
        conclude(report, PAN_INTERRUPTED, "interrupted");
    else if (find_sign(OBSTACLES, lines, report) || find_error(lines, report) ||
             find_sign(DOUBTS, lines, report))
        return;
    else if (clean && result->code == 0)
        conclude(report, PAN_HOLDS, "errors: 0");
    else
        conclude(report, PAN_CONFUSED, result->output->str);
}

void pan_report_progress(void *pulse, const GString *output)
{
    const char *tail = output->str + output->len - MIN(output->len, PROGRESS_BYTES);
    const char *line = g_strrstr(tail, "Depth= ");
    if (!line || !strchr(line, '\n'))
        return;
    ((Pulse *)pulse)->depth = number_after(line, "Depth= ");
    ((Pulse *)pulse)->states = number_after(line, "States= ");
    ((Pulse *)pulse)->bytes = (uint64_t)number_after(line, "Memory= ") << 20;
}

void pan_report_clear(PanReport *report)
{
    g_free(report->message);
    *report = (PanReport){.outcome = PAN_CONFUSED};
}
