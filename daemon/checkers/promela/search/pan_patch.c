#include "checkers/promela/search/pan_patch.h"

#include "promela/plain/print.h"
#include "spind/fault.h"

#include <string.h>

extern const char asset_pan_additions_h[], asset_pan_errors_h[], asset_pan_step_flags_h[],
    asset_pan_steps_h[];

/* Each `text` starts a line of pan's own, where a model cannot put one like it. */
typedef struct {
    const char *text, *replacement;
} Patch;

#define STACK_SIZE "(maxdepth+3)*sizeof(Trail))"
#define CATCH_INTERRUPT "\n\tsignal(SIGINT, stopped);"

#define CHECK_CHANNEL(head, id)                                                                    \
    {                                                                                              \
        head "\n{", head "\n{ if (" id " > now._nr_qs) Uerror(\"ref to unknown chan\");"           \
    }

#define PASS_OVER(test)                                                                            \
    {                                                                                              \
        "\n\t\tif (!" test ")\n\t\t{\tCONTINUE0;", "\n\t\tif (!" test ")\n\t\t{\tgoto tried_all;"  \
    }
#define TRIED_ALL "\n\t\t} /* all options */"
#define START_OVER "\n\t\t\t\t\tII = INI_P;"
#define ASK_ENABLED "\n\t\tif (do_transit(t, (short) pid))"

static const Patch TABLES[] = {
    {"\n{\tprogstate", "\n{ " PAN_PATCH_OWN_LABELS " progstate"},
    {"\n\t\t\t\t" PAN_PATCH_ESCAPE, "\n" PAN_PATCH_ESCAPE_IN_ORDER},
    {0},
};

static const Patch ALWAYS[] = {
    /* The channel of a process that has ended would be read from whatever lies in its place. */
    CHECK_CHANNEL("\nq_len(int x)", "x"),
    CHECK_CHANNEL("\nq_full(int from)", "from"),
    CHECK_CHANNEL("\nq_zero(int from)", "from"),
    {"Uerror(\"qrecv bad queue#\");", "Uerror(\"ref to unknown chan\");"},
    {"\n\ttrail = (Trail *) emalloc(" STACK_SIZE, "\n\ttrail = (Trail *) calloc(1, " STACK_SIZE},
    {"\n" PAN_PATCH_PADDING, "\n" PAN_PATCH_NO_PADDING},
    /* The 32-bit hash makes ten times the collisions on states that hold small counters. */
    {"\n\t{\thasher = d_sfh;", "\n\t{\thasher = d_hash;"},
    /* With the fairness counter at 0, the search for a cycle would take a state on its own stack
     * for a new one, and go round for ever. */
    {"\n\t\t\t&& (!fairness || now._cnt[1] <= 1)", "\n\t\t\t&& (!fairness || now._cnt[1] == 1)"},
    /* Fairness would go on waiting for a process that `provided` or a priority holds back. */
    PASS_OVER("highest_priority(((P0 *)_this)->_pid, II, t)"),
    PASS_OVER("provided(II, ot, tt, t)"),
    {TRIED_ALL, TRIED_ALL " tried_all: ;"},
    /* Having passed over a blocked process, fairness tries all again, but would count them as in
     * the last state that it searched. */
    {START_OVER, " From = FROM_P;" START_OVER},
    /* Where nobody can move, fairness takes an empty step, which could pass for an accepting one.
     */
    {"\n\t\ttrpt->o_pm |= 128 | (", "\n\t\ttrpt->o_pm = (trpt->o_pm & ~(2|4)) | 128 | ("},
    /* In enabled(), an `else` would look at whether the caller has had a move. */
    {ASK_ENABLED, "\n\t\tif (t->forw == 2 || do_transit(t, (short) pid))"},
    /* With a claim, `timeout` would stay true for the rest of an atomic sequence. */
    {"\n\t\t\tif (((trpt-1)->tau&1) && !(trpt->tau&4))",
     "\n\t\t\tif (((trpt-1)->tau&(1|4)) == (1|4) && !(trpt->tau&4))"},
    {CATCH_INTERRUPT,
     CATCH_INTERRUPT " { void spind_divided(int); signal(SIGFPE, spind_divided); }"},
    {0},
};

#define FIND_PID "\nf_pid(int pt)\n{"
#define START_PROCESS "\n\tif (h >= MAXPROC)\n\t\tUerror(\"too many processes\");"
#define INCLUDE_HEADER "\n#include \"pan.h\""

static const Patch REMOTE[] = {
    {FIND_PID, FIND_PID " void spind_note_instances(int); spind_note_instances(pt);"},
    {START_PROCESS, START_PROCESS " { void spind_note_start(int, int); spind_note_start(n, h); }"},
    {INCLUDE_HEADER, INCLUDE_HEADER "\nvoid *spind_instance(int, int);"},
    {0},
};

/* Once no process can move, pan lets the claim run on alone and marks those steps with 128. A new
 * part of the state, _ended, sets them apart, and only a cycle among them is reported. */
#define NOTE_END " now._ended = depth > 0 && ((trpt-1)->tau&128);"
#define AFTER_STEP "\n\t\t\tdepth++; trpt++;\n\t\t\ttrpt->pr = (uchar) II;"
#define BEFORE_BACKTRACK "\nDone:\n"
#define REPORT_CYCLE "\n\t\t\t\tuerror(\"acceptance cycle\");"
#define STATE_END "\n\tuchar sv[VECTORSZ];"

static const Patch FINITE_RUNS[] = {
    {AFTER_STEP, AFTER_STEP NOTE_END},
    {BEFORE_BACKTRACK, BEFORE_BACKTRACK NOTE_END},
    {REPORT_CYCLE, "\nif (!now._ended) depthfound = -1; else" REPORT_CYCLE},
    {0},
};
static const Patch FINITE_RUNS_STATE[] = {{STATE_END, "\nuchar _ended;" STATE_END}, {0}};

#define TAKE_STEP "\n\t\t\tif (!(_m = do_transit(t, II)))\n\t\t\t{\tcontinue;"
#define REPORT_ERROR "\ndfs_uerror(char *str)\n{"

/* The step counts as taken, so that it causes no deadlock, `else` or `timeout`. */
static const Patch ERRORS[] = {
    {TAKE_STEP, "\nuchar spind_try(Trans *, short); extern int spind_erred;"
                " if (!(_m = spind_try(t, II))) { if (spind_erred) { _n = _n ? _n : 1; trpt->o_pm "
                "|= boq == -1; }"
                " continue;"},
    {REPORT_ERROR, REPORT_ERROR " void spind_catch(const char *); spind_catch(str);"},
    {0},
};

#define TRY_STEP "if (!(_m = spind_try(t, II)))"
#define NEW_STATE "\nAllOver:\n"

static const Patch STEPS[] = {
    {TRY_STEP, "uchar spind_attempt(Trans *, short); if (!(_m = spind_attempt(t, II)))"},
    {NEW_STATE, NEW_STATE "{ extern int spind_holder; void spind_moved(void);"
                          " if (depth > 0 && boq == -1) { spind_moved(); goto Up; }"
                          " if (depth == 0 && trpt->tau&8) From = To = spind_holder; }\n"},
    {"II = h_store((char *)&now, vsize);", "II = 0;"},
    {"\n\tdo_the_search();", "\n{ void spind_simulate(void); spind_simulate(); }"},
    {0},
};

static bool patch_file(Job *job, const char *name, const Patch *patches, const char *addition,
                       GError **error)
{
    g_autoptr(GBytes) content = job_read(job, name, error);
    if (!content)
        return false;
    g_autoptr(GString) text = g_string_new(g_bytes_get_data(content, NULL));
    for (const Patch *patch = patches; patch->text; patch++)
        if (!g_string_replace(text, patch->text, patch->replacement, 0))
            return fault(error, FAULT_INTERNAL,
                         "this SPIN writes a %s that spind does not know; install SPIN 6.5", name);
    g_string_append(text, addition);
    return job_write(job, name, text->str, error);
}

#define ONLY_FIELD "\n\t\tuchar fld0"

/* pan keeps a message of one bit in a byte, and a send cannot always tell which channel it has. */
static bool narrow_bit_channels(Job *job, GError **error)
{
    g_autoptr(GBytes) program = job_read(job, "pan.c", error);
    if (!program || !strstr(g_bytes_get_data(program, NULL), PML_BIT_CHANNEL_SUFFIX))
        return program != NULL;
    g_autoptr(GBytes) header = job_read(job, "pan.h", error);
    if (!header)
        return false;
    g_autoptr(GString) text = g_string_new(g_bytes_get_data(header, NULL));
    g_autoptr(GRegex) regex =
        g_regex_new(PML_BIT_CHANNEL_SUFFIX "(?:\\[\\d+\\])? = addqueue\\(calling_pid, (\\d+),",
                    G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, g_bytes_get_data(program, NULL), 0, &match);
         g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *type = g_match_info_fetch(match, 1);
        g_autofree char *head = g_strdup_printf("\ntypedef struct Q%s {", type);
        const char *start = strstr(text->str, head),
                   *field = start ? strstr(start, ONLY_FIELD) : NULL;
        if (field && field[strlen(ONLY_FIELD)] == ';')
            g_string_insert(text, field + strlen(ONLY_FIELD) - text->str, " : 1");
    }
    return job_write(job, "pan.h", text->str, error);
}

bool pan_patch_always(Job *job, GError **error)
{
    return narrow_bit_channels(job, error) &&
           patch_file(job, "pan.c", ALWAYS, asset_pan_additions_h, error) &&
           patch_file(job, "pan.t", TABLES, "", error);
}

bool pan_patch_errors(Job *job, bool with_indices, GError **error)
{
    g_autofree char *addition =
        g_strdup_printf("#define SPIND_PASSES_ALL 0\n#define SPIND_PASSES_INDICES %d\n%s",
                        with_indices, asset_pan_errors_h);
    return patch_file(job, "pan.c", ERRORS, addition, error);
}

bool pan_patch_steps(Job *job, const char *plan, GError **error)
{
    g_autofree char *addition =
        g_strdup_printf("#define SPIND_PASSES_ALL 1\n#define SPIND_PASSES_INDICES 1\n"
                        "#define SPIND_PLAN \"%s\"\n%s%s",
                        plan, asset_pan_errors_h, asset_pan_step_flags_h);
    return patch_file(job, "pan.c", ERRORS, addition, error) &&
           patch_file(job, "pan.c", STEPS, asset_pan_steps_h, error);
}

/* pan reads `p[1]:x` as `((P3 *)Pptr(BASE+1))->x`, where 3 is the number of the proctype p. */
static bool check_process_types(Job *job, const char *name, GError **error)
{
    g_autoptr(GBytes) content = job_read(job, name, error);
    if (!content)
        return false;
    g_autoptr(GRegex) regex =
        g_regex_new("\\(P(\\d+) \\*\\)Pptr\\((?=BASE\\+)", G_REGEX_RAW, 0, NULL);
    g_autofree char *text = g_regex_replace(regex, g_bytes_get_data(content, NULL), -1, 0,
                                            "(P\\1 *)spind_instance(\\1, ", 0, error);
    return text && job_write(job, name, text, error);
}

bool pan_patch_remote_references(Job *job, GError **error)
{
    return patch_file(job, "pan.c", REMOTE, "", error) &&
           check_process_types(job, "pan.c", error) && check_process_types(job, "pan.m", error) &&
           check_process_types(job, "pan.b", error);
}

bool pan_patch_finite_runs(Job *job, GError **error)
{
    return patch_file(job, "pan.c", FINITE_RUNS, "", error) &&
           patch_file(job, "pan.h", FINITE_RUNS_STATE, "", error);
}
