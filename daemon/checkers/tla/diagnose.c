#include "checkers/tla/diagnose.h"

#include "spind/fault.h"
#include "spind/text.h"

#include <stdlib.h>
#include <string.h>

/* The parser's errors and warnings are a line with a place, an empty line and a paragraph. */
#define PARSER_PLACE "^(line \\d+, col [^\\n]*|Unknown location|In module \\w+)\\n\\n"
#define PARAGRAPH "(.*?)(?:\\n\\n|\\n\\*\\*\\*|\\z)"

typedef struct {
    Fault kind;
    TlaPlace place;
    char *cause;
} Diagnosis;

static Diagnosis diagnosis(const TlcRun *run, Fault kind, TlaPlace place, const char *cause)
{
    if (!place.path)
        place = (TlaPlace){.path = tla_spec_root(run->spec)->path};
    return (Diagnosis){kind, place, tla_places_rewrite(run, cause)};
}

/* The module that the translator or the parser last announced. */
static char *last_module(const TlcRun *run, const char *announcement)
{
    const char *line = g_strrstr(run->output->plain->str, announcement);
    g_auto(GStrv) file = tlc_match("(\\w+)\\.tla( \\(|$)", line);
    return g_strdup(file ? file[1] : tla_spec_root(run->spec)->outline.name);
}

static Diagnosis diagnose_algorithm(const TlcRun *run)
{
    g_autofree char *name = last_module(run, "Translating file ");
    const TlaModule *module = tla_spec_module(run->spec, name);
    g_auto(GStrv) cause = tlc_match("^ -- (.*?)\\.?\\s*\\z", run->output->plain->str);
    g_auto(GStrv) line = tlc_match("line (\\d+)", cause ? cause[1] : NULL);
    module = module ? module : tla_spec_root(run->spec);
    TlaPlace place = {.path = module->path,
                      .line = line ? strtoul(line[1], NULL, 10) : module->outline.algorithm_end};
    return diagnosis(run, FAULT_SYNTAX, place,
                     cause ? cause[1] : "the PlusCal translator cannot read the algorithm");
}

static const char *library_cure(const char *name)
{
    if (g_regex_match_simple("^(TLAPS|\\w+(Theorems|Induction))$", name, 0, 0))
        return "; it comes with TLAPS or with recent CommunityModules: beside tla2tools.jar, put "
               "the "
               "folder `library` of https://github.com/tlaplus/tlapm as `tlaps`, and "
               "CommunityModules-deps.jar from "
               "https://github.com/tlaplus/CommunityModules/releases";
    return "; if it is one of the CommunityModules, put CommunityModules-deps.jar from "
           "https://github.com/tlaplus/CommunityModules/releases beside tla2tools.jar; name any "
           "other library under \"tla_libraries\" in spind's configuration";
}

static Diagnosis diagnose_missing(const TlcRun *run, const char *name, const char *importer)
{
    const TlaModule *module = tla_spec_module(run->spec, importer);
    module = module ? module : tla_spec_root(run->spec);
    unsigned line = module->outline.line;
    for (guint i = module->outline.imports->len; i-- > 0;) {
        const TlaImport *import = &g_array_index(module->outline.imports, TlaImport, i);
        line = strcmp(import->name, name) == 0 ? import->line : line;
    }
    g_autofree char *cause = g_strdup_printf(
        "%s is no standard module of this TLC, and there is no %s.tla in the same folder (letter "
        "case matters)%s",
        name, name, library_cure(name));
    return diagnosis(run, FAULT_INPUT, (TlaPlace){.path = module->path, .line = line}, cause);
}

static Diagnosis diagnose_grammar(const TlcRun *run, const char *complaint)
{
    g_autofree char *module = last_module(run, "Parsing file ");
    g_auto(GStrv) parts =
        tlc_match("(.*?) ?(?:at|on) line (\\d+)(?:, col(?:umn)? )?(\\d*)(.*)", complaint);
    if (!parts)
        return diagnosis(run, FAULT_SYNTAX, (TlaPlace){0}, complaint);
    g_auto(GStrv) foreign = tlc_match("^Lexical.*Encountered: \"\\\\u([0-9a-f]{4})", complaint);
    char character[8] = {0};
    gunichar code = foreign ? strtoul(foreign[1], NULL, 16) : 0;
    g_unichar_to_utf8(g_unichar_validate(code) ? code : '?', character);
    g_autofree char *cause =
        foreign ? g_strdup_printf("TLC does not accept the character %s (U+%04X) here; retype it "
                                  "in plain ASCII",
                                  character, code)
                : g_strconcat(parts[1], parts[4], NULL);
    TlaPlace place =
        tla_place_of(run, module, strtoul(parts[2], NULL, 10), strtoul(parts[3], NULL, 10));
    return diagnosis(run, FAULT_SYNTAX, place, cause);
}

static Diagnosis diagnose_module(const TlcRun *run)
{
    const char *plain = run->output->plain->str;
    g_auto(GStrv) missing =
        tlc_match("^Cannot find source file for module (\\w+) imported in module (\\w+)", plain);
    if (missing)
        return diagnose_missing(run, missing[1], missing[2]);
    g_auto(GStrv) grammar =
        tlc_match("^(?:\\*\\*\\*Parse Error\\*\\*\\*\\s*|(?=Lexical error))" PARAGRAPH, plain);
    if (grammar)
        return diagnose_grammar(run, grammar[1]);
    g_auto(GStrv) meaning =
        tlc_match("^\\*\\*\\* (?:Errors|Abort messages).*?" PARSER_PLACE PARAGRAPH, plain);
    if (meaning)
        return diagnosis(run, FAULT_SYNTAX, tla_place_first(run, meaning[1]), meaning[2]);
    const TlcMessage *message = tlc_output_first_error(run->output);
    return diagnosis(run, FAULT_SYNTAX, (TlaPlace){0}, message ? message->body->str : plain);
}

static bool report(Diagnosis found, Verdict *verdict, GError **error)
{
    g_autofree char *cause = found.cause;
    verdict_place(verdict, found.place.path, found.place.line, found.place.column);
    return fault_at(error, found.kind, found.place.path, found.place.line, 0, "%s", cause);
}

bool tla_diagnose_clashes(const TlcRun *run, Verdict *verdict, GError **error)
{
    g_auto(GStrv) clash =
        tlc_match(PARSER_PLACE "(?:Warning: )?(?=Multiple declarations|[^\\n]*conflicts)" PARAGRAPH,
                  run->output->plain->str);
    if (!clash)
        return true;
    TlaPlace place = tla_place_first(run, clash[1]);
    g_autofree char *whole = g_strconcat(clash[1], ": ", clash[2], NULL);
    return report(diagnosis(run, FAULT_SYNTAX, place, place.path ? clash[2] : whole), verdict,
                  error);
}

/* TLC names no line for most faults of a configuration, but often a word in it. */
static unsigned config_line(const TlcRun *run, const char *cause)
{
    g_auto(GStrv) line = tlc_match("configuration file at line (\\d+)", cause);
    if (line)
        return strtoul(line[1], NULL, 10);
    g_auto(GStrv) name = tlc_match("(\\w+) (?:specified in the configuration|is equal to)", cause);
    for (TlaToken token = tla_token_before(run->spec->config); name && tla_token_next(&token);)
        if (tla_token_is(&token, name[1]))
            return token.line;
    return 0;
}

static Diagnosis diagnose_config(const TlcRun *run, Fault kind, const char *cause)
{
    TlaPlace place = {.path = run->spec->config_path,
                      .line = run->spec->implied ? 0 : config_line(run, cause)};
    return diagnosis(run, kind, place, cause);
}

static Diagnosis diagnose_unreadable(const TlcRun *run)
{
    g_auto(GStrv) line = tlc_match("^Unreadable at line (\\d+)", run->output->plain->str);
    TlaPlace place = {.path = run->spec->config_path,
                      .line = line ? strtoul(line[1], NULL, 10) : 1};
    return diagnosis(run, FAULT_SYNTAX, place,
                     "TLC would stop reading here; retype any pasted sign in plain ASCII, close "
                     "strings and comments, and start a comment with \\*");
}

static TlaPlace place_of_error(const TlcRun *run, const TlcMessage *message)
{
    TlaPlace place = tla_place_evaluating(run);
    if (!place.path)
        place = tla_place_first(run, message->body->str);
    if (!place.path && message->code == TLC_INCOMPLETE_STATE)
        place = tla_place_first(run, tlc_output_last(run->output, TLC_STATE));
    g_auto(GStrv) property = tlc_match("\\AEvaluating [a-z ]+ (\\w+) failed", message->body->str);
    return property && !place.path ? tla_place_defining(run, property[1]) : place;
}

static Diagnosis diagnose_evaluation(const TlcRun *run, const TlcMessage *message)
{
    const char *body = message->body->str;
    g_auto(GStrv) thrown = tlc_match("^The exception was a ([\\w.$]+)\\s*:?(.*)", body);
    const char *exception = thrown ? thrown[1] : "", *cause = thrown ? thrown[2] : body;
    if (g_str_has_suffix(exception, "ConfigFileException"))
        return diagnose_config(run, FAULT_SYNTAX, cause);
    if (message->code == TLC_UNASSIGNED_CONSTANT) {
        g_autofree char *advice =
            g_strconcat(cause, " Add it there, or run with -D NAME=VALUE.", NULL);
        return diagnose_config(run, FAULT_INPUT, advice);
    }
    if (run->output->status == TLC_BAD_CONFIG)
        return diagnose_config(run, FAULT_INPUT, cause);
    if (message->code == TLC_FALSE_ASSUMPTION)
        cause = "the assumption is false";
    if (message->code == TLC_STACK_OVERFLOW || g_str_has_suffix(exception, "StackOverflowError"))
        return diagnosis(run, FAULT_LIMIT, (TlaPlace){0},
                         "TLC's stack overflowed; does a recursive definition never end?");
    /* A place on a line of its own at the end would only repeat the one in front. */
    g_auto(GStrv) words = tlc_match("\\A(.*?)(\\nline \\d+, col [^\\n]*)?\\z", cause);
    return diagnosis(run, FAULT_RUNTIME, place_of_error(run, message), words ? words[1] : cause);
}

static Diagnosis diagnose(const TlcRun *run)
{
    const TlcOutput *output = run->output;
    const TlcMessage *message = tlc_output_first_error(output);
    if (output->status == LAUNCHER_BAD_ALGORITHM)
        return diagnose_algorithm(run);
    if (output->status == LAUNCHER_UNREADABLE_CONFIG)
        return diagnose_unreadable(run);
    if (output->status == TLC_BAD_MODULE)
        return diagnose_module(run);
    if (message && output->status != TLC_UNFINISHED)
        return diagnose_evaluation(run, message);
    g_autofree char *words = text_excerpt(output->plain->str, 500);
    g_autofree char *cause = g_strconcat("TLC ended without a verdict: ", words, NULL);
    return diagnosis(run, FAULT_INTERNAL, (TlaPlace){0}, cause);
}

bool tla_diagnose(const TlcRun *run, Verdict *verdict, GError **error)
{
    return report(diagnose(run), verdict, error);
}
