#include "checkers/tla/diagnose.h"

#include "spind/fault.h"
#include "spind/text.h"

#include <stdlib.h>
#include <string.h>

/* The parser's errors and warnings are a line with a place, an empty line and a paragraph. */
#define PARSER_PLACE "^(line \\d+, col [^\\n]*|Unknown location|In module \\w+)\\n\\n"
#define PARAGRAPH "(.*?)(?:\\n\\n|\\n\\*\\*\\*|\\z)"

static bool refuse(const TlcRun *run, GError **error, Fault kind, TlaPlace place, const char *cause)
{
    g_autofree char *words = tla_places_rewrite(run, cause);
    if (place.path)
        return fault(error, kind, "%s:%u: %s", place.path, place.line, words);
    return fault(error, kind, "%s: %s", tla_spec_root(run->spec)->path, words);
}

/* The module that the translator or the parser last announced. */
static char *last_module(const TlcRun *run, const char *announcement)
{
    const char *line = g_strrstr(run->output->plain->str, announcement);
    g_auto(GStrv) file = tlc_match("(\\w+)\\.tla( \\(|$)", line);
    return g_strdup(file ? file[1] : tla_spec_root(run->spec)->outline.name);
}

static bool diagnose_algorithm(const TlcRun *run, GError **error)
{
    g_autofree char *name = last_module(run, "Translating file ");
    const TlaModule *module = tla_spec_module(run->spec, name);
    g_auto(GStrv) cause = tlc_match("^ -- (.*?)\\.?\\s*\\z", run->output->plain->str);
    g_auto(GStrv) line = tlc_match("line (\\d+)", cause ? cause[1] : NULL);
    module = module ? module : tla_spec_root(run->spec);
    TlaPlace place = {module->path,
                      line ? strtoul(line[1], NULL, 10) : module->outline.algorithm_end};
    return refuse(run, error, FAULT_SYNTAX, place,
                  cause ? cause[1] : "the PlusCal translator cannot read the algorithm");
}

static bool diagnose_missing(const TlcRun *run, const char *name, const char *importer,
                             GError **error)
{
    const TlaModule *module = tla_spec_module(run->spec, importer);
    module = module ? module : tla_spec_root(run->spec);
    unsigned line = module->outline.line;
    for (guint i = module->outline.imports->len; i-- > 0;) {
        const TlaImport *import = &g_array_index(module->outline.imports, TlaImport, i);
        line = strcmp(import->name, name) == 0 ? import->line : line;
    }
    return fault(error, FAULT_INPUT,
                 "%s:%u: %s is no standard module of this TLC, and there is no %s.tla in the same "
                 "folder (letter case matters)",
                 module->path, line, name, name);
}

static bool diagnose_grammar(const TlcRun *run, const char *complaint, GError **error)
{
    g_autofree char *module = last_module(run, "Parsing file ");
    g_auto(GStrv) parts =
        tlc_match("(.*?) ?(?:at|on) line (\\d+)(?:, col(?:umn)? \\d+)?(.*)", complaint);
    if (!parts)
        return refuse(run, error, FAULT_SYNTAX, (TlaPlace){0}, complaint);
    g_auto(GStrv) foreign = tlc_match("^Lexical.*Encountered: \"\\\\u([0-9a-f]{4})", complaint);
    char character[8] = {0};
    gunichar code = foreign ? strtoul(foreign[1], NULL, 16) : 0;
    g_unichar_to_utf8(g_unichar_validate(code) ? code : '?', character);
    g_autofree char *cause =
        foreign ? g_strdup_printf("TLC does not accept the character %s (U+%04X) here; retype it "
                                  "in plain ASCII",
                                  character, code)
                : g_strconcat(parts[1], parts[3], NULL);
    TlaPlace place = tla_place_of(run, module, strtoul(parts[2], NULL, 10));
    return refuse(run, error, FAULT_SYNTAX, place, cause);
}

static bool diagnose_module(const TlcRun *run, GError **error)
{
    const char *plain = run->output->plain->str;
    g_auto(GStrv) missing =
        tlc_match("^Cannot find source file for module (\\w+) imported in module (\\w+)", plain);
    if (missing)
        return diagnose_missing(run, missing[1], missing[2], error);
    g_auto(GStrv) grammar =
        tlc_match("^(?:\\*\\*\\*Parse Error\\*\\*\\*\\s*|(?=Lexical error))" PARAGRAPH, plain);
    if (grammar)
        return diagnose_grammar(run, grammar[1], error);
    g_auto(GStrv) meaning =
        tlc_match("^\\*\\*\\* (?:Errors|Abort messages).*?" PARSER_PLACE PARAGRAPH, plain);
    if (meaning)
        return refuse(run, error, FAULT_SYNTAX, tla_place_first(run, meaning[1]), meaning[2]);
    const TlcMessage *message = tlc_output_first_error(run->output);
    return refuse(run, error, FAULT_SYNTAX, (TlaPlace){0}, message ? message->body->str : plain);
}

char *tla_diagnose_clash(const TlcRun *run)
{
    g_auto(GStrv) clash =
        tlc_match(PARSER_PLACE "(?:Warning: )?(?=Multiple declarations|[^\\n]*conflicts)" PARAGRAPH,
                  run->output->plain->str);
    g_autofree char *text = clash ? g_strconcat(clash[1], ": ", clash[2], NULL) : NULL;
    return text ? tla_places_rewrite(run, text) : NULL;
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

static bool diagnose_config(const TlcRun *run, Fault kind, const char *cause, GError **error)
{
    g_autofree char *words = tla_places_rewrite(run, cause);
    unsigned line = config_line(run, cause);
    if (line)
        return fault(error, kind, "%s:%u: %s", run->spec->config_path, line, words);
    return fault(error, kind, "%s: %s", run->spec->config_path, words);
}

static bool diagnose_unreadable(const TlcRun *run, GError **error)
{
    g_auto(GStrv) line = tlc_match("^Unreadable at line (\\d+)", run->output->plain->str);
    return fault(error, FAULT_SYNTAX,
                 "%s:%s: TLC would stop reading here; retype any pasted sign in plain ASCII, close "
                 "strings and comments, and start a comment with \\*",
                 run->spec->config_path, line ? line[1] : "1");
}

static TlaPlace place_of_error(const TlcRun *run, const TlcMessage *message)
{
    TlaPlace place = tla_place_evaluating(run);
    if (!place.path)
        place = tla_place_first(run, message->body->str);
    if (!place.path && message->code == TLC_INCOMPLETE_STATE)
        place = tla_place_first(run, tlc_output_last(run->output, TLC_STATE));
    g_auto(GStrv) property = tlc_match("\\AEvaluating [a-z ]+ (\\w+) failed", message->body->str);
    for (guint i = 0; property && !place.path && i < run->spec->modules->len; i++) {
        const TlaModule *module = run->spec->modules->pdata[i];
        place.line = tla_module_defines(module, property[1]);
        place.path = place.line ? module->path : NULL;
    }
    return place;
}

static bool diagnose_evaluation(const TlcRun *run, const TlcMessage *message, GError **error)
{
    const char *body = message->body->str;
    g_auto(GStrv) thrown = tlc_match("^The exception was a ([\\w.$]+)\\s*:?(.*)", body);
    const char *exception = thrown ? thrown[1] : "", *cause = thrown ? thrown[2] : body;
    if (g_str_has_suffix(exception, "ConfigFileException"))
        return diagnose_config(run, FAULT_SYNTAX, cause, error);
    if (run->output->status == TLC_BAD_CONFIG)
        return diagnose_config(run, FAULT_INPUT, cause, error);
    if (message->code == TLC_FALSE_ASSUMPTION)
        cause = "the assumption is false";
    if (message->code == TLC_STACK_OVERFLOW || g_str_has_suffix(exception, "StackOverflowError"))
        return refuse(run, error, FAULT_LIMIT, (TlaPlace){0},
                      "TLC's stack overflowed; does a recursive definition never end?");
    /* A place on a line of its own at the end would only repeat the one in front. */
    g_auto(GStrv) words = tlc_match("\\A(.*?)(\\nline \\d+, col [^\\n]*)?\\z", cause);
    return refuse(run, error, FAULT_RUNTIME, place_of_error(run, message),
                  words ? words[1] : cause);
}

bool tla_diagnose(const TlcRun *run, GError **error)
{
    const TlcOutput *output = run->output;
    const TlcMessage *message = tlc_output_first_error(output);
    if (output->status == LAUNCHER_BAD_ALGORITHM)
        return diagnose_algorithm(run, error);
    if (output->status == LAUNCHER_UNREADABLE_CONFIG)
        return diagnose_unreadable(run, error);
    if (output->status == TLC_BAD_MODULE)
        return diagnose_module(run, error);
    if (message && output->status != TLC_UNFINISHED)
        return diagnose_evaluation(run, message, error);
    g_autofree char *words = text_excerpt(output->plain->str, 500);
    return fault(error, FAULT_INTERNAL, "TLC ended without a verdict: %s", words);
}
