#include "checkers/tla/graded.h"

#include "spind/fault.h"
#include "spind/text.h"

#include <string.h>

/* A teacher's module usually gets `<` or Len through the student's EXTENDS, and the student could
 * define them instead. Once the teacher's extends the standard module, the parser sees a clash. */
static const struct {
    const char *module, *use;
} STANDARD_OPERATORS[] = {
    {"Integers", ""},
    {"Sequences", "\\b(Seq|Len|Append|Head|Tail|SubSeq|SelectSeq) *\\(|\\\\(o|circ)\\b"},
    {"FiniteSets", "\\b(Cardinality|IsFiniteSet) *\\("},
    {"Bags",
     "\\b(IsABag|BagToSet|SetToBag|BagIn|BagUnion|SubBag|BagOfAll|BagCardinality|CopiesIn) *"
     "\\(|\\bEmptyBag\\b"},
    {"TLC", "\\b(Assert|PrintT?|ToString|Permutations|SortSeq) *\\(|:>|@@"},
};

/* Operators whose value is no function of the state, or that act on TLC or its files. */
#define MEDDLING                                                                                   \
    "\\b(TLC(Set|Get|Cache|Defer|Ext)\\w*|Random(Element|Subset\\w*|SetOfSubsets)|JavaTime|"       \
    "PickSuccessor|\\w*Json(Des|S)erialize|IOUtils)\\b"

/* What stands between the markers of an algorithm's module is replaced before TLC sees it. */
static bool defines_by_hand(const TlaModule *module, const char *name)
{
    g_auto(GStrv) parts =
        tlc_match("\\A(.*?BEGIN +TRANSLATION[^\\n]*\\n)(?:[^\\n]*\\n)*?([^\\n]*END +TRANSLATION.*)",
                  module->outline.algorithm_end ? module->text : NULL);
    g_autofree char *kept = parts ? g_strconcat(parts[1], parts[2], NULL) : g_strdup(module->text);
    return tla_module_defines(&(TlaModule){.text = kept}, name);
}

bool tla_graded_is_generated(const TlaSpec *spec, const char *name)
{
    bool generated = strcmp(name, "Termination") == 0;
    for (guint i = 0; generated && i < spec->modules->len; i++)
        generated = !defines_by_hand(spec->modules->pdata[i], name);
    return generated;
}

/* On the line of the module's own EXTENDS, or of its header, so that no line moves. */
static void extend_standard_modules(TlaModule *module)
{
    TlaToken first = tla_token_before(module->text + module->outline.body);
    bool has_list = tla_token_next(&first) && tla_token_is(&first, "EXTENDS");
    g_autoptr(GString) list = g_string_new(has_list ? " " : " EXTENDS ");
    for (size_t i = 0; i < G_N_ELEMENTS(STANDARD_OPERATORS); i++)
        if (g_regex_match_simple(STANDARD_OPERATORS[i].use, module->text, 0, 0))
            g_string_append_printf(list, "%s,", STANDARD_OPERATORS[i].module);
    g_string_truncate(list, list->len - !has_list);

    GString *text = g_string_new(module->text);
    size_t at =
        has_list ? (size_t)(first.start + first.length - module->text) : module->outline.body;
    g_string_insert(text, at, list->str);
    g_free(module->text);
    module->text = g_string_free(text, false);
}

bool tla_graded_guard(TlaSpec *spec, GError **error)
{
    TlaModule *teachers = tla_spec_root(spec);
    for (guint i = 0; i < spec->properties->len; i++) {
        const char *name = spec->properties->pdata[i];
        if (!tla_module_defines(teachers, name) && !tla_graded_is_generated(spec, name) &&
            g_strcmp0(name, spec->own_property) != 0)
            return fault_in(error, FAULT_INPUT, spec->config_path,
                            "%s must be defined in %s, or a student could define it as TRUE", name,
                            teachers->path);
    }
    if (spec->modules->len > 1)
        extend_standard_modules(teachers);
    return true;
}

static void suspect(Verdict *verdict, TlaPlace place, const char *what, const char *why)
{
    verdict_suspect(verdict, "%s:%u: %s %s", place.path, place.line, what, why);
}

/* Comments are searched too, so that nothing rests on reading them as TLC does. */
static void review_module(const TlaModule *module, Verdict *verdict)
{
    g_autoptr(GRegex) regex = g_regex_new(MEDDLING, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int start;
    if (!g_regex_match(regex, module->text, 0, &match) ||
        !g_match_info_fetch_pos(match, 0, &start, NULL))
        return;
    g_autofree char *name = g_match_info_fetch(match, 0);
    suspect(verdict, (TlaPlace){module->path, text_line_at(module->text, start), 0}, name,
            "can stop or skew the search");
}

bool tla_graded_meddles(const char *operator_name)
{
    return g_regex_match_simple(MEDDLING, operator_name, 0, 0);
}

void tla_graded_review(const TlcRun *run, Verdict *verdict)
{
    const TlaSpec *spec = run->spec;
    bool has_teachers = !spec->own_root;
    for (guint i = has_teachers; i < spec->modules->len; i++)
        review_module(spec->modules->pdata[i], verdict);
    tlc_each (message, run->output) {
        bool assumed = message->code == LAUNCHER_ASSUMED;
        TlaPlace place = assumed || message->code == LAUNCHER_BARRED
                             ? tla_place_first(run, message->body->str)
                             : (TlaPlace){0};
        if (place.path && (!assumed || place.path != tla_spec_root(spec)->path || !has_teachers))
            suspect(verdict, place,
                    assumed ? "the specification assumes a temporal formula other than WF or SF,"
                            : "the specification is fair to a step that it does not allow,",
                    "which can make any liveness property true");
    }
    const TlaModule *last = spec->modules->pdata[spec->modules->len - 1];
    if (verdict->outcome == VERDICT_HOLDS && run->output->depth == 0)
        suspect(verdict, (TlaPlace){last->path, last->outline.line, 0}, "no step",
                "leads beyond the initial states");
}
