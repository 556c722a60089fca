#include "checkers/promela/wording.h"

#include "checkers/spin/verifier.h"
#include "promela/analysis/values.h"
#include "promela/text/format.h"
#include "promela/text/place.h"

#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"
#define PLACE_PREFIX VERIFIER_MODEL ":"

/* The first row whose pattern matches counts; `*` stands for any text. */
typedef struct {
    const char *pattern, *meaning;
} Phrase;

static const Phrase MISHAPS[] = {
    {"division by zero*", "division by zero"},
    {"block* in d_step*",
     "a statement inside a d_step cannot run; only its first may wait, so use `atomic`"},
    {"rv-attempt in d_step", "a d_step cannot send by rendezvous; use `atomic`"},
    {"too few parameters in send*", "the message has fewer fields than its channel"},
    {"too many parameters in send*", "the message has more fields than its channel"},
    {"missing pars in receive", "the receive does not name as many fields as its channel has"},
    {"wrong nr of msg fields*", "the receive does not name as many fields as its channel has"},
    {"too many fields in recv", "the receive names more fields than its channel has"},
    {"*uninitialized chan*",
     "the channel is not initialised; declare it with `= [1] of { ... }`, or give it one that is"},
    {"ref to unknown chan*", "the channel has ended with the process that declared it; keep that "
                             "process alive, or make the channel global"},
    {"*poll*",
     "a rendezvous channel holds no message to look at; give it a capacity, or receive from it"},
    {"non-determinism in D_proctype", "a D_proctype has more than one step to choose from"},
    {"non-determinism in event*", "the trace has more than one option for the same event"},
    {"priority is out of range", "a priority is from 1 to 255"},
    {"used: enabled*", "enabled() is asked about the process that asks"},
    {"c_* precondition false*", "the precondition of the embedded C is false"},
    {"*", "SPIN cannot carry out this step"},
};

static const Phrase REFUSALS[] = {
    {"*d_step sequence too long*", "this d_step is too long for SPIN; use `atomic`, or split it"},
    {"*too many channel types*", "SPIN allows 255 channels; declare fewer"},
    {"*too many queues*", "SPIN allows 255 channels; declare fewer"},
    {"*goto*", "these jumps go round in a circle without a step; put a `skip` between them"},
    {"*confusing control*",
     "these jumps go round in a circle without a step; put a `skip` between them"},
    {"*jump*d_step*", "a jump cannot enter or leave a d_step; use `atomic`"},
    {"*label * placed incorrectly*",
     "SPIN allows no label on the first statement in braces; put it before them"},
    {"*", "SPIN cannot build a verifier from this; write it more plainly (`spinctl export` gives "
          "SPIN's log)"},
};

static const char *meaning_of(const Phrase *phrase, const char *words)
{
    while (!g_pattern_match_simple(phrase->pattern, words))
        phrase++;
    return phrase->meaning;
}

const char *wording_mishap(const char *words)
{
    return meaning_of(MISHAPS, words);
}

void wording_explain_refusal(const Subject *subject, GError *error, Verdict *verdict)
{
    if (error->domain != FAULT || (error->code != FAULT_SYNTAX && error->code != FAULT_RUNTIME &&
                                   error->code != FAULT_INTERNAL))
        return;
    g_autofree char *raw = error->message, *restored = wording_restore(subject, raw);
    guint64 line = g_str_has_prefix(raw, PLACE_PREFIX)
                       ? g_ascii_strtoull(raw + strlen(PLACE_PREFIX), NULL, 10)
                       : 0;
    g_autofree char *place = subject_place(subject, line);
    if (pml_line(subject->listing, line)->token)
        verdict_place_at(verdict, subject->model, pml_line(subject->listing, line)->token);
    else if (error->code != FAULT_INTERNAL)
        verdict_place(verdict, pml_model_path(subject->model), 0, 0);
    /* Only its tools can tell what is wrong with embedded C. */
    if (error->code == FAULT_SYNTAX && !subject->model->has_c)
        error->message = g_strdup_printf("%s: %s", place, meaning_of(REFUSALS, raw));
    else if (line || error->code == FAULT_INTERNAL)
        error->message = g_steal_pointer(&restored);
    else
        error->message = g_strdup_printf("%s: %s", place, restored);
}

char *wording_restore(const Subject *subject, const char *text)
{
    GString *restored = g_string_new(NULL);
    while (*text) {
        size_t length = MAX(strspn(text, NAME_CHARACTERS), 1);
        if (g_str_has_prefix(text, PLACE_PREFIX) && g_ascii_isdigit(text[strlen(PLACE_PREFIX)])) {
            g_autofree char *place = subject_place(
                subject, g_ascii_strtoull(text + strlen(PLACE_PREFIX), (char **)&text, 10));
            g_string_append(restored, place);
        } else if (g_str_has_prefix(text, ":init:")) {
            g_string_append(restored, "init");
            text += strlen(":init:");
        } else {
            g_autofree char *word = g_strndup(text, length);
            const char *name = g_hash_table_lookup(subject->listing->names, word);
            g_string_append(restored, name ? name : word);
            text += length;
        }
    }
    return g_string_free(restored, false);
}

char *wording_statement(const Subject *subject, const PmlStmt *stmt)
{
    return pml_quote(subject->model->source, stmt->first, stmt->last);
}

char *wording_line(const Subject *subject, guint64 line)
{
    const char *at = subject->listing->text->str;
    for (; line > 1 && strchr(at, '\n'); line--)
        at = strchr(at, '\n') + 1;
    at += strspn(at, " \t:");
    g_autofree char *printed = g_strndup(at, strcspn(at, ";\n"));
    return wording_restore(subject, printed);
}

static void append_value(GString *text, char conversion, const char *value, const PmlExpr *expr)
{
    int number = (int)g_ascii_strtoll(value, NULL, 10);
    const char *name = conversion == 'e' ? pml_mtype_name(pml_mtype_of(expr), number) : NULL;
    if (conversion == 'c' && (char)number)
        g_string_append_c(text, (char)number);
    else if (conversion == 'u' || conversion == 'o' || conversion == 'x')
        g_string_append_printf(text,
                               conversion == 'u'   ? "%u"
                               : conversion == 'o' ? "%o"
                                                   : "%x",
                               (unsigned)number);
    else if (conversion != 'c')
        g_string_append(text, name ? name : value);
}

char *wording_printed(const Subject *subject, const char *line)
{
    char *rest;
    const PmlStmt *stmt = subject_statement(subject, g_ascii_strtoull(line + 1, &rest, 10));
    if (!stmt || stmt->kind != PML_PRINT)
        return g_strdup("");
    g_autofree char *format = pml_format_of(stmt->op), *named = wording_restore(subject, rest);
    g_auto(GStrv) values = g_strsplit(g_strstrip(named), " ", -1);
    GString *text = g_string_new(NULL);
    const char *at = format;
    unsigned given = MIN(g_strv_length(values), stmt->operands.count), used = 0;
    for (char letter; (letter = pml_next_conversion(&at, text)); used++)
        if (used < given)
            append_value(text, letter, values[used], pml_operand(stmt, used));
    return g_string_free(text, false);
}
