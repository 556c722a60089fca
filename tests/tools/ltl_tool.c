/* Gives the oracle tests and the benchmarks access to the LTL library. */
#include "ltl/claim.h"
#include "ltl/compare.h"
#include "ltl/parse.h"
#include "ltl/print.h"

#include <stdio.h>
#include <string.h>

static const char USAGE[] =
    "usage: ltl_tool COMMAND [--predicates=A,B,...] FORMULA...\n"
    "Without predicates the atoms are Promela conditions.\n"
    "  read      print each formula in full parentheses\n"
    "  claim     print a never claim that accepts each formula\n"
    "  time      print the milliseconds that translating each formula takes, and its states\n"
    "  compare   for each two formulas, print how the first relates to the second\n";

static bool print_reading(const Ltl *const *formulas, G_GNUC_UNUSED GError **error)
{
    g_autofree char *text = ltl_print_grouped(formulas[0]);
    puts(text);
    return true;
}

static bool print_claim(const Ltl *const *formulas, GError **error)
{
    g_autoptr(LtlBuchi) buchi = ltl_translate(formulas[0], NULL, error);
    g_autofree char *claim = buchi ? ltl_claim(buchi, &(LtlClaimStyle){0}, error) : NULL;
    if (claim)
        fputs(claim, stdout);
    return claim;
}

static bool print_time(const Ltl *const *formulas, GError **error)
{
    gint64 start = g_get_monotonic_time();
    g_autoptr(LtlBuchi) buchi = ltl_translate(formulas[0], NULL, error);
    if (buchi)
        printf("%.3f ms %u states\n", (double)(g_get_monotonic_time() - start) / 1000,
               buchi->state_count);
    return buchi;
}

static bool print_relation(const Ltl *const *formulas, GError **error)
{
    g_auto(LtlComparison) comparison = {0};
    if (!ltl_compare(formulas[0], formulas[1], NULL, NULL, &comparison, error))
        return false;
    puts(ltl_relation_name(comparison.relation));
    return true;
}

typedef struct {
    const char *name;
    unsigned formulas; /* that one call takes */
    bool (*run)(const Ltl *const *formulas, GError **error);
} Command;

static const Command COMMANDS[] = {
    {"read", 1, print_reading},
    {"claim", 1, print_claim},
    {"time", 1, print_time},
    {"compare", 2, print_relation},
};

static bool run(const Command *command, char **arguments, GError **error)
{
    g_auto(GStrv) names = g_str_has_prefix(*arguments, "--predicates=")
                              ? g_strsplit(strchr(*arguments, '=') + 1, ",", -1)
                              : NULL;
    g_autoptr(LtlPool) pool = names ? ltl_pool_new((const char *const *)names, g_strv_length(names))
                                    : ltl_pool_new_promela(NULL, NULL);
    const Ltl *formulas[2] = {0};
    unsigned count = 0;
    for (arguments += names != NULL; *arguments; arguments++) {
        formulas[count] = ltl_parse(pool, *arguments, NULL, error);
        if (!formulas[count])
            return false;
        count = (count + 1) % command->formulas;
        if (!count && !command->run(formulas, error))
            return false;
    }
    return !count || fault(error, FAULT_INPUT, "the last formula has no partner");
}

int main(int argc, char **argv)
{
    for (size_t i = 0; argc > 2 && i < G_N_ELEMENTS(COMMANDS); i++) {
        if (strcmp(argv[1], COMMANDS[i].name) != 0)
            continue;
        g_autoptr(GError) error = NULL;
        if (run(&COMMANDS[i], argv + 2, &error))
            return 0;
        fprintf(stderr, "ltl_tool: %s\n", error->message);
        return 1;
    }
    fputs(USAGE, stderr);
    return 2;
}
