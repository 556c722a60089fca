#include "checkers/tla/judge.h"

#include "checkers/tla/behaviour.h"
#include "checkers/tla/diagnose.h"
#include "spind/fault.h"

#include <string.h>

#define MOST_WARNINGS 20
#define FULL_NOTE 300

static void note_warnings(const TlcRun *run, Verdict *verdict)
{
    int count = 0;
    tlc_each (message, run->output) {
        if (message->severity != TLC_WARNING || ++count > MOST_WARNINGS)
            continue;
        g_autofree char *warning = tla_places_rewrite(run, message->body->str);
        verdict_note(verdict, "TLC warns: %s", warning);
    }
}

static void note_translations(const TlcRun *run, Verdict *verdict)
{
    tlc_each (message, run->output) {
        g_auto(GStrv) parts = message->code == LAUNCHER_OWN_TRANSLATION
                                  ? tlc_match("(\\w+) (\\d+) (\\w+)", message->body->str)
                                  : NULL;
        const TlaModule *module = parts ? tla_spec_module(run->spec, parts[1]) : NULL;
        if (!module)
            continue;
        const char *words =
            strcmp(parts[3], "kept") == 0
                ? "this translation was edited by hand, so it was checked and the algorithm was not"
            : strcmp(parts[3], "edited") == 0
                ? "this translation was edited by hand, but was replaced by that of the algorithm, "
                  "without the edits"
                : "this translation differs from that of the algorithm, and was replaced by it";
        verdict_note(verdict, "%s:%s: %s", module->path, parts[2], words);
    }
}

static void note_never_enabled(const TlcRun *run, Verdict *verdict)
{
    g_autoptr(GString) list = g_string_new(NULL);
    tlc_each (message, run->output) {
        if (message->code != LAUNCHER_NEVER_ENABLED)
            continue;
        const char *body = message->body->str;
        TlaPlace place = tla_place_first(run, body);
        if (list->len > FULL_NOTE) {
            verdict_note(verdict, "never enabled: %s", list->str);
            g_string_truncate(list, 0);
        }
        g_string_append_printf(list, "%s%.*s", list->len ? ", " : "", (int)strcspn(body, "\n"),
                               body);
        if (place.path)
            g_string_append_printf(list, " (%s:%u)", place.path, place.line);
    }
    if (list->len)
        verdict_note(verdict, "never enabled: %s", list->str);
}

static void note_scope(const TlaSpec *spec, Verdict *verdict)
{
    if (spec->implied)
        verdict_note(verdict,
                     "there is no .cfg, so this checks only assertions, deadlock and, if the "
                     "algorithm is fair and can end, Termination");
    else if (spec->properties->len == 0)
        verdict_note(verdict, "%s names no INVARIANT and no PROPERTY, so none was checked",
                     spec->config_path);
    for (guint i = 0; i < spec->constraints->len; i++)
        verdict_note(verdict, "%s limits the search by %s; states beyond it were not explored",
                     spec->config_path, (const char *)spec->constraints->pdata[i]);
}

/* TLC reports success whenever it has met no error, however little it has searched. */
static bool judge_success(const TlcRun *run, Verdict *verdict, GError **error)
{
    const TlcOutput *output = run->output;
    const TlaSpec *spec = run->spec;
    if (tla_spec_is_assumptions(spec)) {
        verdict_holds(verdict, "every assumption is true; there is no behaviour to search");
        return true;
    }
    if (output->states == 0)
        return fault_in(error, FAULT_INPUT, spec->config_path,
                        "there are no states, so nothing was checked: give a SPECIFICATION, or "
                        "INIT and NEXT, whose initial predicate can be true");
    if (output->queued != 0)
        return fault(error, FAULT_LIMIT, "the spec stopped the search with TLCSet(\"exit\", TRUE)");
    if (tlc_output_last(output, TLC_LIVENESS_WITH_SYMMETRY))
        return fault_in(error, FAULT_INPUT, spec->config_path,
                        "with SYMMETRY, TLC can miss a violation of a liveness PROPERTY; check "
                        "the property without it");
    note_scope(spec, verdict);
    if (tlc_output_last(output, LAUNCHER_SYMMETRY_SAMPLED))
        verdict_note(verdict,
                     "the SYMMETRY in %s was tried on some states, and trusted for the rest",
                     spec->config_path);
    note_never_enabled(run, verdict);
    verdict_holds(verdict, "no violation in %" G_GINT64_FORMAT " state%s%s", output->states,
                  output->states == 1 ? "" : "s",
                  spec->constraints->len ? " within the configuration's constraints" : "");
    return true;
}

static void judge_assertion(const TlcRun *run, const char *body, Verdict *verdict)
{
    TlaPlace place = tla_place_evaluating(run);
    verdict_place(verdict, place.path, place.line, place.column);
    /* The message that PlusCal generates only repeats the place. */
    g_auto(GStrv) own = tlc_match("argument was:\\n(?!\"Failure of assertion at line)(.*)", body);
    g_autofree char *message = own ? tla_join_lines(own[1]) : NULL;
    g_autofree char *where =
        place.path ? g_strdup_printf(" at %s:%u", place.path, place.line) : NULL;
    verdict_violated(verdict, "assertion", "assertion violated%s%s%s", where ? where : "",
                     message ? ": " : "", message ? message : "");
}

static void judge_violation(const TlcRun *run, const TlcMessage *message, Verdict *verdict)
{
    const char *body = message->body->str;
    g_auto(GStrv) sentence = tlc_match("\\A(.*?)[.:]?$", body);
    g_autofree char *claim = tla_places_rewrite(run, sentence[1]);
    *claim = g_ascii_tolower(*claim);
    g_auto(GStrv) name = tlc_match("\\A(?:Invariant|[\\w ]*?[Pp]roperty) (\\w+) (?:is|was)", body);
    TlaPlace place = name ? tla_place_defining(run, name[1]) : tla_place_first(run, body);
    verdict_place(verdict, place.path, place.line, place.column);
    if (run->output->status == TLC_DEADLOCK)
        verdict_violated(verdict, "deadlock", "deadlock: no step is possible");
    else if (message->code == TLC_FALSE_ASSUMPTION)
        verdict_violated(verdict, "assertion", "%s", claim);
    else if (run->output->status == TLC_ASSERTION)
        judge_assertion(run, body, verdict);
    else if (run->output->status == TLC_INVARIANT)
        verdict_violated(verdict, "invariant", "%s", claim);
    else if (message->code == TLC_TEMPORAL_PROPERTY)
        verdict_violated(verdict, "ltl", "%s: the behaviour %s for ever", claim,
                         tlc_output_last(run->output, TLC_STUTTERING) ? "stutters" : "loops");
    else
        verdict_violated(verdict, "ltl", "%s", claim);
}

/* The launcher stops a deep search only now and then. Judging what did end by its depth makes
 * the result independent of timing. */
static bool is_too_deep(const TlcOutput *output, const TlcMessage *message, gint64 depth)
{
    bool needed_all = !message || message->code == TLC_TEMPORAL_PROPERTY;
    return output->status == LAUNCHER_TOO_DEEP ||
           (depth > 0 && (needed_all ? output->depth : tla_behaviour_length(output)) > depth);
}

bool tla_judge(const TlcRun *run, gint64 depth, Verdict *verdict, GError **error)
{
    const TlcOutput *output = run->output;
    const TlcMessage *message = tlc_output_first_error(output);
    if (!tla_diagnose_clashes(run, verdict, error))
        return false;
    if (output->status == LAUNCHER_ONLY_READ && run->spec->only_read)
        return true;
    note_translations(run, verdict);
    note_warnings(run, verdict);
    if (is_too_deep(output, message, depth))
        return fault(error, FAULT_LIMIT,
                     "the search went beyond the depth limit of %" G_GINT64_FORMAT " steps", depth);
    if (output->status == TLC_SUCCESS && !message)
        return judge_success(run, verdict, error);

    cJSON *counterexample = tla_behaviour(run);
    if (counterexample)
        json_set(verdict_evidence(verdict), "counterexample", counterexample);
    /* Elsewhere a false assumption only says that the constants are wrong. */
    bool refuted =
        message && message->code == TLC_FALSE_ASSUMPTION && tla_spec_is_assumptions(run->spec);
    if (!refuted && (!message || output->status < TLC_DEADLOCK || output->status > TLC_ASSERTION))
        return tla_diagnose(run, verdict, error);
    judge_violation(run, message, verdict);
    return true;
}
