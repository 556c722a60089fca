#include "checkers/trace/model.h"

#include "checkers/ltl_budget.h"
#include "checkers/trace/automaton.h"
#include "checkers/trace/flat.h"
#include "checkers/trace/names.h"
#include "ltl/claim.h"
#include "ltl/print.h"
#include "spind/text.h"

#define PATIENCE 0.2
#define LONGEST_COMMENT 2000
#define LONGEST_MEANING 100

/* With more assignments than this the C compiler gets slow, so the trace goes into tables. */
#define MOST_ASSIGNMENTS 1500
#define MOMENTS_PER_WORD 30
#define MOMENTS_PER_TABLE 120000 /* spin's parser takes lists of under 5,000 numbers */
#define WORDS_PER_LINE 8

typedef struct {
    GString *text;
    const Ltl *formula; /* the task's, or all parts of its flat form */
    const LtlLasso *lasso;
    GPtrArray *names;    /* of each atom, in the model */
    GPtrArray *meanings; /* of each atom, for the user */
    bool *played;        /* for each atom, whether the model has it */
} Model;

static void model_clear(Model *model)
{
    g_string_free(model->text, true);
    g_ptr_array_unref(model->names);
    g_ptr_array_unref(model->meanings);
    g_free(model->played);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Model, model_clear)

/* One line, which the user's text can neither end nor continue. */
static void write_comment(Model *model, const char *label, const char *text)
{
    g_autofree char *line = text_excerpt(text, LONGEST_COMMENT);
    g_autofree char *printable = text_printable(line, false);
    g_autoptr(GString) safe = g_string_new(printable);
    g_string_replace(safe, "*/", "* /", 0);
    g_string_append_printf(model->text, "/* %s%s */\n", label, safe->str);
}

static const char *name_of(const Model *model, unsigned atom)
{
    return model->names->pdata[atom];
}

static void write_declarations(Model *model)
{
    g_string_append(model->text, "\n/* The initial state is t=0. */\nint Moment = 0;\n");
    for (unsigned atom = 0; atom < model->lasso->atoms; atom++) {
        if (!model->played[atom])
            continue;
        bool renamed = strcmp(name_of(model, atom), model->meanings->pdata[atom]) != 0;
        g_string_append_printf(model->text, "bit %s = %d;%s", name_of(model, atom),
                               ltl_lasso_get(model->lasso, 0, atom), renamed ? " " : "\n");
        if (renamed)
            write_comment(model, "stands for ", model->meanings->pdata[atom]);
    }
}

static void write_steps(Model *model)
{
    const LtlLasso *lasso = model->lasso;
    for (size_t t = 1; t < lasso->length; t++) {
        const char *lead = t < lasso->prefix    ? "    "
                           : t == lasso->prefix ? "    do\n    :: "
                                                : "       ";
        g_string_append_printf(model->text, "%sd_step { Moment = %zu", lead, t);
        for (unsigned atom = 0; atom < lasso->atoms; atom++)
            g_string_append_printf(model->text, "; %s = %d", name_of(model, atom),
                                   ltl_lasso_get(lasso, t, atom));
        g_string_append(model->text, " };\n");
    }
    g_string_append(model->text, "    od;\n");
}

static void write_table(Model *model, unsigned atom, size_t first)
{
    size_t count = MIN(model->lasso->length - first, MOMENTS_PER_TABLE);
    size_t words = (count + MOMENTS_PER_WORD - 1) / MOMENTS_PER_WORD;
    g_string_append_printf(model->text, "hidden int From%zu_%s[%zu] = {", first,
                           name_of(model, atom), words);
    for (size_t word = 0; word < words; word++) {
        unsigned bits = 0;
        for (size_t t = MIN(count, (word + 1) * MOMENTS_PER_WORD); t-- > word * MOMENTS_PER_WORD;)
            bits = bits << 1 | ltl_lasso_get(model->lasso, first + t, atom);
        g_string_append_printf(model->text, "%s%s%u", word ? "," : "",
                               word % WORDS_PER_LINE ? " " : "\n    ", bits);
    }
    g_string_append(model->text, " };\n");
}

static void write_tables(Model *model)
{
    g_string_append_printf(model->text,
                           "\n/* The predicates that the formula uses: %d moments in each number, "
                           "the first in its lowest bit. */\n",
                           MOMENTS_PER_WORD);
    for (unsigned atom = 0; atom < model->lasso->atoms; atom++)
        for (size_t t = 0; model->played[atom] && t < model->lasso->length; t += MOMENTS_PER_TABLE)
            write_table(model, atom, t);
}

static void write_lookup(Model *model, const char *name, size_t first)
{
    size_t end = first + MOMENTS_PER_TABLE;
    if (end < model->lasso->length)
        g_string_append_printf(model->text, "(Moment < %zu -> ", end);
    g_string_append_printf(model->text, "From%zu_%s[(Moment - %zu) / %d]", first, name, first,
                           MOMENTS_PER_WORD);
    if (end < model->lasso->length) {
        g_string_append(model->text, " : ");
        write_lookup(model, name, end);
        g_string_append_c(model->text, ')');
    }
}

static void write_table_loop(Model *model)
{
    g_string_append_printf(model->text,
                           "    do\n    :: d_step {\n"
                           "           Moment = (Moment < %zu -> Moment + 1 : %zu);\n",
                           model->lasso->length - 1, model->lasso->prefix);
    for (unsigned atom = 0; atom < model->lasso->atoms; atom++)
        if (model->played[atom]) {
            g_string_append_printf(model->text, "           %s = (", name_of(model, atom));
            write_lookup(model, name_of(model, atom), 0);
            g_string_append_printf(model->text, " >> (Moment %% %d)) & 1;\n", MOMENTS_PER_WORD);
        }
    g_string_append(model->text, "       }\n    od;\n");
}

static void write_player(Model *model)
{
    const LtlLasso *lasso = model->lasso;
    bool in_tables = lasso->length * (lasso->atoms + 1) > MOST_ASSIGNMENTS;
    g_autoptr(GPtrArray) nodes = ltl_subformulas(model->formula);
    model->played = g_new(bool, lasso->atoms);
    memset(model->played, !in_tables, lasso->atoms);
    for (guint i = 0; i < nodes->len; i++) {
        const Ltl *node = nodes->pdata[i];
        if (node->op == LTL_ATOM)
            model->played[node->value] = true;
    }

    write_declarations(model);
    if (in_tables)
        write_tables(model);
    g_string_append(model->text, "\n/* One d_step for each moment, so that all predicates change "
                                 "together. */\nactive proctype Player()\n{\n");
    (in_tables ? write_table_loop : write_steps)(model);
    g_string_append(model->text, "    /* Never reached. SPIN makes a C global of a variable that "
                                 "nothing reads. */\n    Moment");
    for (unsigned atom = 0; atom < lasso->atoms; atom++)
        if (model->played[atom])
            g_string_append_printf(model->text, "; %s", name_of(model, atom));
    g_string_append(model->text, "\n}\n");
}

/* The claim for any trace if it is small enough, or else one for this trace's states. */
static char *find_claim(const Model *model, double last_patience, StageClock *clock, GError **error)
{
    LtlClaimStyle style = {.atoms = (const char *const *)model->names->pdata};
    TraceTranslation general = {.formula = model->formula, .patience = PATIENCE};
    g_autoptr(LtlBuchi) automaton = trace_automaton_of(&general, clock, NULL);
    char *claim = automaton ? ltl_claim(automaton, &style, NULL) : NULL;
    if (claim)
        return claim;
    TraceTranslation special = {model->formula, &model->lasso, 1, last_patience};
    g_autoptr(LtlBuchi) smaller = trace_automaton_of(&special, clock, error);
    g_autofree char *fitted = smaller ? ltl_claim(smaller, &style, error) : NULL;
    return fitted ? g_strconcat("/* It covers only the states that occur in this trace. */\n",
                                fitted, NULL)
                  : NULL;
}

static void flatten(Model *model, const TraceFlat *flat, const LtlLasso *lasso)
{
    g_string_append(model->text,
                    "/* Its never claim would be too large, so each temporal subformula has a "
                    "variable, PartN, that\n * gives its value. The claim checks each of those "
                    "at every moment, and the formula over them. */\n");
    model->lasso = lasso;
    model->formula = NULL;
    for (guint i = 0; i < flat->parts->len; i++)
        model->formula = ltl_and(model->formula, flat->parts->pdata[i]);
    for (guint i = 0; i < flat->helped->len; i++) {
        g_ptr_array_add(model->names, g_strdup_printf("Part%u", i + 1));
        g_ptr_array_add(model->meanings, ltl_print_short(flat->helped->pdata[i], LONGEST_MEANING));
    }
}

static char *finish(Model *model, const char *claim)
{
    write_player(model);
    return g_strconcat(model->text->str,
                       "\n/* This claim matches if the trace violates the formula. */\n", claim,
                       NULL);
}

char *trace_model_write(const TraceTask *task, const LtlLasso *lasso, const char *title,
                        StageClock *clock, GError **error)
{
    g_auto(Model) model = {
        .text = g_string_new(NULL),
        .formula = task->formula,
        .lasso = lasso,
        .names = g_ptr_array_new_with_free_func(g_free),
        .meanings = g_ptr_array_new_with_free_func(g_free),
    };
    for (unsigned atom = 0; atom < lasso->atoms; atom++) {
        g_ptr_array_add(model.names, trace_name_in_model(ltl_atom_text(task->pool, atom), atom));
        g_ptr_array_add(model.meanings, g_strdup(ltl_atom_text(task->pool, atom)));
    }
    write_comment(&model, "", title);
    write_comment(&model, "Formula: ", task->text);
    if (task->reading)
        write_comment(&model, "Read as: ", task->reading);
    g_autofree char *claim = find_claim(&model, PATIENCE, clock, NULL);
    if (claim)
        return finish(&model, claim);

    LtlBudget budget = ltl_budget_of(clock);
    g_autoptr(TraceFlat) flat = trace_flat_new(task->formula);
    g_autoptr(LtlLasso) wider = trace_flat_lasso(flat, lasso, &budget, error);
    if (!wider)
        return NULL;
    flatten(&model, flat, wider);
    claim = find_claim(&model, 0, clock, error);
    return claim ? finish(&model, claim) : NULL;
}
