#include "checkers/grading/tla/fingerprint.h"

#include "checkers/grading/print.h"
#include "spind/formats.h"
#include "spind/text.h"
#include "spind/tla_text.h"

#include <string.h>

/* What nobody can rename. So is a word that follows a backslash. */
static const char *const *const FIXED =
    WORDS("TRUE", "FALSE", "BOOLEAN", "IF", "THEN", "ELSE", "CASE", "OTHER", "LET", "CHOOSE",
          "EXCEPT", "DOMAIN", "SUBSET", "UNION", "ENABLED", "Nat", "Int", "Seq", "Len", "Append",
          "Head", "Tail", "SubSeq", "SelectSeq", "Cardinality", "self", "await", "assert", "if",
          "while", "with", "goto", "call", "return", "process");
/* These end a clause, and are no part of one. PlusCal's two syntaxes differ in them. */
static const char *const *const BREAKS =
    WORDS(";", ":", "IN", "begin", "then", "do", "else", "elsif", "either", "or", "fair",
          "variable", "variables", "define", "skip");
/* What these start says nothing of the author, or repeats what the rest says. */
static const char *const *const IDLE =
    WORDS("EXTENDS", "CONSTANT", "CONSTANTS", "VARIABLE", "VARIABLES", "UNCHANGED", "print");
static const char *const *const SYNONYMS[] = {WORDS("await", "when"), WORDS("cup", "union"),
                                              WORDS("cap", "intersect"), WORDS("o", "circ")};

typedef struct {
    guint32 hash;
    unsigned line;
    const char *line_start;
} Clause;

typedef struct {
    Print *print;
    const char *path, *text;
    GHashTable *colours; /* name -> the signs that follow it anywhere */
    GArray *group;       /* of Clause: those of the definition or label at hand */

    Clause clause;
    guint32 side; /* the hash of the clause since its last = or #, whose sides may change places */
    int tokens;
    bool idle;
} Printer;

/* Without the header, and without what the translator wrote. */
static GArray *tokens_of(const char *text)
{
    GArray *tokens = g_array_new(true, false, sizeof(TlaToken));
    g_auto(TlaOutline) outline = tla_outline(text);
    const char *begin = outline.algorithm_end ? strstr(text, "BEGIN TRANSLATION") : NULL;
    const char *end = begin ? strstr(begin, "END TRANSLATION") : NULL;
    TlaToken token = tla_token_before(text + outline.body);
    token.line = outline.line;
    while (tla_token_next(&token) && token.start < text + outline.end)
        if (!end || token.start < begin || token.start > end)
            g_array_append_val(tokens, token);
    return tokens;
}

static void colour_names(Printer *printer, const TlaToken *tokens)
{
    static const char SIGNS[] = "[('";
    for (const TlaToken *token = tokens; token->start && token[1].start; token++) {
        const char *sign = strchr(SIGNS, *token[1].start);
        if (!sign || !tla_token_is_word(token))
            continue;
        char *name = tla_token_text(token);
        guint colour = GPOINTER_TO_UINT(g_hash_table_lookup(printer->colours, name));
        g_hash_table_insert(printer->colours, name,
                            GUINT_TO_POINTER(colour | 1U << (sign - SIGNS)));
    }
}

static guint32 hash_token(const Printer *printer, const TlaToken *token, const char *word)
{
    for (size_t i = 0; i < G_N_ELEMENTS(SYNONYMS); i++)
        word = g_strv_contains(SYNONYMS[i], word) ? SYNONYMS[i][0] : word;
    if (*word == '"')
        return '"';
    if (!tla_token_is_word(token) || g_ascii_isdigit(*word) || token->start[-1] == '\\' ||
        g_strv_contains(FIXED, word))
        return g_str_hash(word);
    if (g_str_has_prefix(word, "WF_") || g_str_has_prefix(word, "SF_"))
        return *word;
    return GPOINTER_TO_UINT(g_hash_table_lookup(printer->colours, word));
}

static void end_clause(Printer *printer)
{
    printer->clause.hash += printer->side;
    if (printer->tokens > 1 && !printer->idle)
        g_array_append_val(printer->group, printer->clause);
    printer->clause = (Clause){0};
    printer->side = printer->tokens = 0;
    printer->idle = false;
}

static int by_hash(const void *a, const void *b)
{
    const Clause *first = a, *second = b;
    return (first->hash > second->hash) - (first->hash < second->hash);
}

/* Neighbours by hash stay neighbours, in whatever order they are written. */
static void end_group(Printer *printer)
{
    end_clause(printer);
    g_array_sort(printer->group, by_hash);
    for (guint i = 0; i < printer->group->len; i++) {
        const Clause *clause = &g_array_index(printer->group, Clause, i);
        print_add(printer->print, clause->hash, printer->path, clause->line, clause->line_start);
        if (i > 0)
            print_add(printer->print, print_mix(clause->hash, clause[-1].hash), printer->path,
                      clause->line, clause->line_start);
    }
    g_array_set_size(printer->group, 0);
}

static void add_token(Printer *printer, const TlaToken *token, const char *word)
{
    if (printer->tokens++ == 0) {
        const char *newline = memrchr(printer->text, '\n', token->start - printer->text);
        printer->clause.line = token->line;
        printer->clause.line_start = newline ? newline + 1 : printer->text;
    }
    printer->idle |= g_strv_contains(IDLE, word);
    if (strcmp(word, "=") == 0 || *word == '#') {
        printer->clause.hash += printer->side + *word;
        printer->side = 0;
    } else {
        printer->side = print_mix(printer->side, hash_token(printer, token, word));
    }
}

/* The length in tokens of `Name ==` or `Name(a, b) ==`, or 0. */
static int measure_head(const TlaToken *token)
{
    const TlaToken *next = token + 1;
    if (!tla_token_is_word(token) || !next->start)
        return 0;
    if (*next->start == '(') {
        while ((++next)->start && (tla_token_is_word(next) || *next->start == ','))
            continue;
        next += next->start != NULL;
    }
    return next->start && tla_token_is(next, "==") ? (int)(next - token) + 1 : 0;
}

static bool is_junction(const TlaToken *token)
{
    return strncmp(token->start, "/\\", 2) == 0 || strncmp(token->start, "\\/", 2) == 0;
}

static bool is_label(const Printer *printer, const TlaToken *token)
{
    return token->line <= token->algorithm_end && printer->tokens == 0 && token[1].start &&
           *token[1].start == ':' && token[1].start[1] != '=';
}

/* Round brackets are a matter of style, and so are PlusCal's curly ones. */
static void read_clauses(Printer *printer, const TlaToken *token)
{
    for (; token->start && printer->print->count < PRINT_MOST_FEATURES; token++) {
        g_autofree char *word = tla_token_text(token);
        bool in_algorithm = token->line <= token->algorithm_end;
        int head = measure_head(token);
        if (head || is_label(printer, token)) {
            end_group(printer);
            token += head ? head - 1 : 1;
        } else if ((is_junction(token) || strcmp(word, "end") == 0) && token[1].start) {
            end_clause(printer);
            token++;
        } else if ((g_strv_contains(BREAKS, word) && strncmp(token->start, ":=", 2) != 0) ||
                   (in_algorithm && strchr("{}", *word)) || g_str_has_prefix(word, "--")) {
            end_clause(printer);
        } else if (!strchr("()", *word)) {
            add_token(printer, token, word);
        }
    }
    end_group(printer);
}

cJSON *tla_fingerprint(const Job *job)
{
    Print print = print_begin(job);
    json_each (path, json_get(job->spec, "own")) {
        GBytes *content = cJSON_IsString(path) && format_is(path->valuestring, LANGUAGE_TLA)
                              ? files_get(job->files, path->valuestring)
                              : NULL;
        if (!content)
            continue;
        g_autofree char *text = tla_text_clean(g_bytes_get_data(content, NULL));
        g_autoptr(GArray) tokens = tokens_of(text),
                          group = g_array_new(false, false, sizeof(Clause));
        g_autoptr(GHashTable) colours =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        Printer printer = {&print, path->valuestring, text, colours, .group = group};
        colour_names(&printer, (const TlaToken *)tokens->data);
        read_clauses(&printer, (const TlaToken *)tokens->data);
    }
    return print_end(&print);
}
