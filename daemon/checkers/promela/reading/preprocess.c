#include "checkers/promela/reading/preprocess.h"

#include "checkers/promela/reading/token.h"
#include "spind/fault.h"
#include "spind/formats.h"
#include "spind/text.h"
#include "worker/stage.h"

#include <string.h>

#define OUTPUT_FILE "preprocessed"
#define LONGEST_TEXT_MB 8
#define BY_MACRO "write the name of a submitted file in the #include line itself, in quotes"

static const char OPERATOR_WORDS[] = " U V W X always eventually until stronguntil weakuntil"
                                     " release next implies equivalent ";

/* `R` is an operator in `a R b`, and may be a constant of the model in `n <= R`. */
static bool is_operator(const char *word, const char *rest)
{
    rest += strspn(rest, " \t\r\n");
    bool operand_follows = g_ascii_isalnum(*rest) || (guchar)*rest >= 0x80 ||
                           (*rest && strchr("(_!~", *rest) && rest[1] != '=') ||
                           g_str_has_prefix(rest, "[]") || g_str_has_prefix(rest, "<>");
    return word_is_reserved(word) ||
           (operand_follows && (word_among(word, OPERATOR_WORDS) || !word[strspn(word, "GFRX")]));
}

char *preprocess_shield(const char *formula)
{
    GString *text = g_string_new(NULL);
    for (const char *at = formula; *at;) {
        const char *start = at;
        TokenKind kind = token_scan(&at);
        g_autofree char *word = g_strndup(start, at - start);
        if (kind == TOKEN_NAME && is_operator(word, at))
            g_string_append(text, PREPROCESS_SHIELD);
        g_string_append(text, word);
    }
    return g_string_free(text, false);
}

/* The formula stays on one line after a `;`, where it cannot start a directive. */
static char *formula_file(const ModelRequest *request)
{
    g_autofree char *plain = format_promela_plain(request->formula);
    g_autofree char *formula = request->graded ? preprocess_shield(plain) : g_strdup(plain);
    g_autoptr(GString) line = g_string_new("; ");
    GString *file = g_string_new(NULL);
    for (const char *at = formula; *at;) {
        const char *start = at;
        TokenKind kind = token_scan(&at);
        if (kind == TOKEN_SPACE)
            g_string_append_c(line, ' ');
        else
            g_string_append_len(line, start, at - start);
        if (g_str_has_prefix(start, PREPROCESS_SHIELD))
            g_string_append_printf(file, "#undef %.*s\n", (int)(at - start), start);
    }
    g_string_append_printf(file, "%s ;\n", g_strdelimit(line->str, "\r\n", ' '));
    return g_string_free(file, false);
}

static bool check_defines(const ModelRequest *request, const GPtrArray *sources, GError **error)
{
    json_each (define, request->defines) {
        bool used = source_mentions(request->formula, define->string);
        for (guint i = 0; i < sources->len && !used; i++)
            used = source_mentions(((Source *)sources->pdata[i])->text, define->string);
        if (!used)
            return fault(error, FAULT_INPUT, "defines: %s never uses the name %s", request->path,
                         define->string);
    }
    return true;
}

static bool write_files(Job *job, const ModelRequest *request, const GPtrArray *sources,
                        GError **error)
{
    for (guint i = 0; i < sources->len; i++) {
        const Source *source = sources->pdata[i];
        g_autofree char *name = g_strdup_printf(SOURCE_PREFIX "%u", i);
        if (source->text && !job_write(job, name, source->text, error))
            return false;
    }
    g_autofree char *formula = request->formula ? formula_file(request) : NULL;
    return !formula || job_write(job, PREPROCESS_FORMULA_FILE, formula, error);
}

static GBytes *main_file(const ModelRequest *request)
{
    GString *text = g_string_new(NULL);
    json_each (define, request->defines)
        g_string_append_printf(text, "#define %s %s\n", define->string, define->valuestring);
    g_string_append(text, "#include \"" SOURCE_PREFIX "0\"\n");
    if (request->formula)
        g_string_append(text, "#include \"" PREPROCESS_FORMULA_FILE "\"\n");
    return g_string_free_to_bytes(text);
}

static const Source *source_in(const char *text, const GPtrArray *sources)
{
    const char *name = strstr(text, SOURCE_PREFIX);
    guint64 number = name ? g_ascii_strtoull(name + strlen(SOURCE_PREFIX), NULL, 10) : G_MAXUINT;
    return number < sources->len ? sources->pdata[number] : NULL;
}

static bool explain_failure(const char *output, const GPtrArray *sources, GError **error)
{
    g_autoptr(GRegex) regex = g_regex_new("^(.*?):(\\d+):(?:\\d+:)? (fatal )?error: (.*)",
                                          G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, output, 0, &match)) {
        g_autofree char *words = text_excerpt(output, 300);
        return fault(error, FAULT_INTERNAL, "the preprocessor failed: %s", words);
    }
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    const char *file = parts[1], *line = parts[2], *cause = parts[4];
    const Source *place = source_in(file, sources), *missing = source_in(cause, sources);
    if (strcmp(file, PREPROCESS_FORMULA_FILE) == 0)
        return fault(error, FAULT_SYNTAX, "formula: %s", cause);
    if (place && *parts[3] && missing && missing->problem)
        return fault(error, missing->problem->code, "%s:%s: #include: %s", place->path, line,
                     missing->problem->message);
    if (place && !*parts[3] && !strstr(cause, "include path"))
        return fault(error, FAULT_SYNTAX, "%s:%s: %s", place->path, line, cause);
    if (place)
        return fault(error, FAULT_INPUT, "%s:%s: " BY_MACRO, place->path, line);
    return fault(error, FAULT_INPUT, "%s: " BY_MACRO, ((Source *)sources->pdata[0])->path);
}

/* A name that a macro supplies is not rewritten, and could lead to a file of the system. */
static bool check_output(GBytes *output, const ModelRequest *request, GError **error)
{
    if (g_bytes_get_size(output) > LONGEST_TEXT_MB * MIB)
        return fault(error, FAULT_LIMIT, "%s: after preprocessing it exceeds the limit of %d MB",
                     request->path, LONGEST_TEXT_MB);
    const char *foreign =
        "^# 1 \"(?!(" SOURCE_PREFIX "\\d+|" PREPROCESS_FORMULA_FILE "|<[-a-z ]+>)\").*\" 1";
    return !g_regex_match_simple(foreign, g_bytes_get_data(output, NULL),
                                 G_REGEX_MULTILINE | G_REGEX_RAW, 0) ||
           fault(error, FAULT_INPUT, "%s: " BY_MACRO, request->path);
}

GBytes *preprocess(Job *job, const ModelRequest *request, const GPtrArray *sources, GError **error)
{
    const char *compiler = tools_path(job->site->toolset, TOOL_CC, error);
    if (!compiler || !check_defines(request, sources, error) ||
        !write_files(job, request, sources, error))
        return NULL;
    /* As spin calls it, but `linux` and `unix` are ordinary names. */
    const char *argv[] = {compiler, "-std=gnu99", "-E", "-dD", "-undef",    "-nostdinc", "-w",
                          "-x",     "c",          "-",  "-o",  OUTPUT_FILE, NULL};
    g_autoptr(GBytes) input = main_file(request);
    Stage stage = {
        .kind = STAGE_GENERATE, .argv = argv, .input = input, .quick_seconds = STAGE_QUICK_SECONDS};
    g_auto(ProcessResult) result = {0};
    if (!stage_run(job, &stage, &result, error) ||
        !(process_succeeded(&result) || explain_failure(result.output->str, sources, error)))
        return NULL;
    g_autoptr(GBytes) output = job_read(job, OUTPUT_FILE, error);
    return output && check_output(output, request, error) ? g_steal_pointer(&output) : NULL;
}
