#include "checkers/grading/tla/loan.h"

#include "checkers/tla/judge.h"
#include "checkers/tla/launch.h"
#include "spind/fault.h"
#include "spind/grading.h"
#include "spind/text.h"
#include "spind/tla_config.h"

#include <string.h>

#define LONGEST_CAUSE 300
#define ROOT LOAN_PREFIX "root"
#define STAND_IN LOAN_PREFIX "lacks_"
#define MISSING                                                                                    \
    "Substitution missing for symbol (\\w+) declared at [^\\n]*? of module (" LOAN_TEACHERS        \
    "|" LOAN_STUDENTS ")_"

/* No line moves. */
static char *rename_modules(const TlaSpec *lender, const TlaModule *module, const char *instance)
{
    GString *text = g_string_new(NULL);
    const char *copied = module->text,
               *name = g_strrstr_len(copied, module->outline.body, "MODULE");
    bool in_list = false, wants_name = false;
    for (TlaToken token = tla_token_before(name); tla_token_next(&token);) {
        g_autofree char *word = wants_name ? tla_token_text(&token) : NULL;
        if (word && tla_spec_module(lender, word)) {
            g_string_append_len(text, copied, token.start - copied);
            g_string_append_printf(text, "%s_", instance);
            copied = token.start;
        }
        in_list = tla_token_is(&token, "EXTENDS") ||
                  (in_list && (wants_name || tla_token_is(&token, ",")));
        wants_name = (in_list && !word) || tla_token_is(&token, "INSTANCE") || token.start == name;
    }
    return g_string_free(g_string_append(text, copied), false);
}

/* What the .cfg puts in the place of a definition, such as a model value for `CHOOSE x : ...`, it
 * must put in the place of the lender's too. */
static void repeat_overrides(TlaSpec *spec, const GArray *settings, const TlaModule *lent)
{
    GString *config = g_string_new(spec->config);
    tla_config_each (setting, settings) {
        g_autofree char *text =
            g_strndup(spec->config + setting->start, setting->end - setting->start);
        g_auto(GStrv) parts =
            setting->role == TLA_CONSTANT && tla_module_defines(lent, setting->name)
                ? tlc_match("\\A(\\w+\\s*(?:=|<-))\\s*([^\\[\\s].*)", text)
                : NULL;
        if (parts)
            g_string_append_printf(config, "\nCONSTANT %s [%s] %s", parts[1], lent->outline.name,
                                   parts[2]);
    }
    g_free(spec->config);
    spec->config = g_string_free(config, false);
}

static char *lack_key(const LoanRun *run, const char *instance)
{
    return g_strconcat(instance, " ", run->model, NULL);
}

/* A stand-in fails if it is evaluated. */
static void write_instance(const Loan *loan, const LoanRun *run, const char *instance,
                           const char *module, GString *root)
{
    g_autofree char *key = lack_key(run, instance);
    const GPtrArray *lacking = g_hash_table_lookup(loan->lacking, key);
    g_autoptr(GString) with = g_string_new(NULL);
    for (guint i = 0; lacking && i < lacking->len; i++) {
        const char *name = lacking->pdata[i];
        g_autofree char *definition =
            g_strdup_printf(" " STAND_IN "%s == CHOOSE " LOAN_PREFIX "none : FALSE", name);
        if (!strstr(root->str, definition))
            g_string_append(root, definition);
        g_string_append_printf(with, "%s %s <- " STAND_IN "%s", i ? "," : " WITH", name, name);
    }
    g_string_append_printf(root, " %s == INSTANCE %s_%s%s", instance, instance, module, with->str);
}

/* What a lender did not bring, it would get from the other side. */
static bool keeps_to_itself(const TlaSpec *lender, const TlaSpec *spec, GError **error)
{
    for (guint i = 0; i < lender->modules->len; i++) {
        const TlaModule *module = lender->modules->pdata[i];
        for (guint j = 0; j < module->outline.imports->len; j++) {
            const TlaImport *import = &g_array_index(module->outline.imports, TlaImport, j);
            if (!tla_spec_module(lender, import->name) && tla_spec_module(spec, import->name))
                return fault_at(error, FAULT_INPUT, module->path, import->line, 0,
                                "there is no %s.tla in the same folder", import->name);
        }
    }
    return true;
}

/* Returns the names of the copies, with commas. */
static char *borrow(const Loan *loan, LoanRun *run, const char *path, const char *instance,
                    GString *root)
{
    g_autoptr(TlaSpec) lender = tla_spec_read(loan->job, path, true, &run->error);
    if (!lender || !keeps_to_itself(lender, run->spec, &run->error))
        return NULL;
    g_autoptr(GArray) settings = tla_config_read(run->spec->config);
    GString *names = g_string_new(ROOT);
    for (guint i = 0; i < lender->modules->len; i++) {
        const TlaModule *module = lender->modules->pdata[i];
        TlaModule *copy = tla_module_new(module->path, rename_modules(lender, module, instance));
        g_ptr_array_add(run->spec->modules, copy);
        g_string_append_printf(names, ",%s", copy->outline.name);
        repeat_overrides(run->spec, settings, copy);
    }
    write_instance(loan, run, instance, tla_spec_root(lender)->outline.name, root);
    return g_string_free(names, false);
}

/* The root is one line, and its errors count as the .cfg's. */
static bool assemble(const Loan *loan, LoanRun *run)
{
    run->spec =
        tla_spec_gather(loan->job, run->model, loan->config, loan->defines, true, &run->error);
    if (!run->spec)
        return false;
    g_autoptr(GString) root = g_string_new("---- MODULE " ROOT " ---- EXTENDS ");
    g_string_append(root, tla_spec_root(run->spec)->outline.name);
    g_string_append(root, " " LOAN_PREFIX "true == TRUE " LOAN_PREFIX "false == FALSE");
    run->teachers_modules = borrow(loan, run, loan->teachers, LOAN_TEACHERS, root);
    if (!run->error && loan->students)
        g_free(borrow(loan, run, loan->students, LOAN_STUDENTS, root));
    if (run->error)
        return false;
    run->configure(run, root);
    g_ptr_array_insert(run->spec->modules, 0,
                       tla_module_new(loan->config, g_strconcat(root->str, "\n====\n", NULL)));
    return true;
}

/* Only the parser knows what a module declares once its algorithm is translated. */
static bool learn_what_is_lacking(Loan *loan, const LoanRun *run)
{
    g_autoptr(GRegex) regex = g_regex_new(MISSING, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    bool learnt = false;
    for (g_regex_match(regex, run->output->plain->str, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        g_autofree char *key = lack_key(run, parts[2]);
        GPtrArray *names = g_hash_table_lookup(loan->lacking, key);
        if (!names)
            g_hash_table_insert(loan->lacking, g_strdup(key),
                                names = g_ptr_array_new_with_free_func(g_free));
        if (!g_ptr_array_find_with_equal_func(names, parts[1], g_str_equal, NULL)) {
            g_ptr_array_add(names, g_strdup(parts[1]));
            learnt = true;
        }
    }
    return learnt;
}

static ProbeResult judge(LoanRun *run)
{
    const TlcOutput *output = run->output;
    if (output->status == LAUNCHER_NO_SUCH_MUTANT)
        return PROBE_UNCHANGED;
    if (output->status == LAUNCHER_TOO_LONG)
        return PROBE_UNFINISHED;
    if (tlc_output_last(output, TLC_TAUTOLOGY))
        return PROBE_HOLDS;
    if (tlc_output_last(output, TLC_FALSE_INVARIANT) || tlc_output_last(output, TLC_FALSE_PROPERTY))
        return PROBE_VIOLATED;
    if (!tla_judge(&(TlcRun){run->spec, output}, 0, &run->verdict, &run->error))
        return PROBE_UNKNOWN;
    return run->verdict.outcome == VERDICT_HOLDS ? PROBE_HOLDS
           : output->status == TLC_DEADLOCK      ? PROBE_DEADLOCK
                                                 : PROBE_VIOLATED;
}

ProbeResult loan_run(Loan *loan, LoanRun *run)
{
    if (!loan->lacking)
        loan->lacking = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                              (GDestroyNotify)g_ptr_array_unref);
    /* What is exported is the test's own run. */
    g_autoptr(Files) unused = files_new();
    Files *artifacts = loan->job->artifacts;
    loan->job->artifacts = unused;
    bool ran;
    do {
        loan_run_clear(run);
        ran = assemble(loan, run) && tla_launch(loan->job, run->spec, &run->output, &run->error);
    } while (ran && run->output->status == TLC_BAD_MODULE && learn_what_is_lacking(loan, run));
    loan->job->artifacts = artifacts;
    ProbeResult result = ran ? judge(run) : PROBE_UNKNOWN;
    return g_error_matches(run->error, FAULT, FAULT_LIMIT) ? PROBE_UNFINISHED : result;
}

bool loan_failed(const LoanRun *run)
{
    const GError *error = run->error;
    return error && !g_error_matches(error, FAULT, FAULT_SYNTAX) &&
           !g_error_matches(error, FAULT, FAULT_INPUT) &&
           !g_error_matches(error, FAULT, FAULT_RUNTIME) &&
           !g_error_matches(error, FAULT, FAULT_LIMIT);
}

char *loan_explain(const LoanRun *run)
{
    const char *detail = run->verdict.detail ? run->verdict.detail : "one is constant";
    g_autoptr(GString) cause = g_string_new(run->error ? run->error->message : detail);
    g_string_replace(cause, LOAN_LENT, "", 0);
    g_string_replace(cause, REFERENCE_FOLDER, "the reference's ", 0);
    return text_excerpt(cause->str, LONGEST_CAUSE);
}

void loan_clear(Loan *loan)
{
    g_clear_pointer(&loan->lacking, g_hash_table_unref);
}

void loan_run_clear(LoanRun *run)
{
    g_clear_pointer(&run->spec, tla_spec_free);
    g_clear_pointer(&run->teachers_modules, g_free);
    g_clear_pointer(&run->output, tlc_output_free);
    verdict_clear(&run->verdict);
    g_clear_error(&run->error);
}

bool loan_describe(const LoanRun *run, const char *name, LoanedProperty *property)
{
    if (!run->output)
        return false;
    tlc_each (message, run->output) {
        g_auto(GStrv) parts =
            message->code == LAUNCHER_DESCRIBED
                ? tlc_match("\\A(\\w+) (\\w+)\\n([^\\n]*)\\n(.*)\\.", message->body->str)
                : NULL;
        if (!parts || strcmp(parts[1], name) != 0)
            continue;
        *property =
            (LoanedProperty){strcmp(parts[2], "temporal") == 0, g_strsplit(parts[3], " ", -1),
                             g_strsplit(parts[4], " ", -1), NULL};
        for (char **used = property->definitions; *used; used++)
            if (g_str_has_prefix(*used, STAND_IN))
                property->lacking = *used + strlen(STAND_IN);
        return true;
    }
    return false;
}

void loaned_property_clear(LoanedProperty *property)
{
    g_strfreev(property->variables);
    g_strfreev(property->definitions);
    *property = (LoanedProperty){0};
}
