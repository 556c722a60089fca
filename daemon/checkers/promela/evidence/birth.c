#include "checkers/promela/evidence/birth.h"

#include "promela/analysis/values.h"

typedef struct {
    State *state;
    int pid;
    const PmlVariable *root;
    View parent;
    const PmlExpr *argument; /* or NULL */
    BirthVisit *visit;
    void *data;
} Birth;

static Cell first_value(const Birth *birth, const PmlVariable *variable, int index,
                        const char *rest)
{
    const PmlExpr *given = birth->argument;
    if (given && birth->root->type.record) {
        g_autoptr(GString) from = g_string_new(NULL);
        const PmlVariable *root = pml_root(given);
        view_append_rest(birth->parent, given, from);
        g_string_append(from, rest);
        return state_get(birth->state, state_scope(root, birth->parent.pid), root, from->str);
    }
    View view = given ? birth->parent : (View){birth->state, birth->pid};
    if (!given && (!birth->root->late || variable != birth->root))
        given = pml_initialiser(variable, index);
    Cell cell = {.known = variable->type.base != PML_CHAN};
    if (given)
        cell.known = view_evaluate(view, given, &cell.number);
    if (variable->type.base != PML_CHAN)
        cell.number = pml_cut(&variable->type, cell.number);
    return cell;
}

static void give_birth(const Birth *birth, const PmlVariable *variable, const char *outer)
{
    for (int index = 0; index < MAX(variable->length, 1); index++) {
        g_autofree char *rest =
            variable->length ? g_strdup_printf("%s[%d]", outer, index) : g_strdup(outer);
        if (variable->type.record) {
            pml_each (field, variable->type.record->fields) {
                g_autofree char *inner = g_strconcat(rest, ".", field->name, NULL);
                give_birth(birth, field, inner);
            }
            continue;
        }
        Cell cell = first_value(birth, variable, index, rest);
        state_put(birth->state, birth->pid, birth->root, rest, cell);
        if (!cell.known || variable->type.base == PML_CHAN)
            continue;
        g_autofree char *name = g_strdup_printf("%s(%d):%s%s", birth->root->owner->name, birth->pid,
                                                birth->root->name, rest);
        g_autofree char *text = view_text(&variable->type, cell.number);
        birth->visit(name, text, birth->data);
    }
}

void birth_by_run(State *state, int parent, const PmlExpr *run, BirthVisit *visit, void *data)
{
    int pid = state_processes(state);
    if (pid >= STATE_MAX_PROCESSES)
        return;
    const PmlVariables *variables = &run->process->variables;
    for (unsigned i = 0; i < variables->count; i++) {
        const PmlVariable *variable = variables->at[i];
        bool given = variable->parameter && i < run->operands.count;
        give_birth(&(Birth){state,
                            pid,
                            variable,
                            {state, parent},
                            given ? pml_operand(run, i) : NULL,
                            visit,
                            data},
                   variable, "");
    }
    state_set_processes(state, pid + 1);
}
