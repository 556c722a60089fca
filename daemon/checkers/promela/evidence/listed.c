#include "checkers/promela/evidence/listed.h"

#include "checkers/promela/wording.h"

/* What spin calls `path`: its variable, or NULL, and in `rest` what follows the name. */
static const PmlVariable *root_at(const State *state, const char *path, char **rest)
{
    const char *local = strstr(path, "):"), *name = local ? local + 2 : path;
    int length = (int)strcspn(name, "[.");
    g_autofree char *key = g_strdup_printf("%.*s%s%.*s", local ? (int)strcspn(path, "(") : 0, path,
                                           local ? ":" : "", length, name);
    *rest = wording_restore(state_subject(state), name + length);
    return g_hash_table_lookup(state_subject(state)->listing->variables, key);
}

static const PmlVariable *field_at(const PmlVariable *variable, const char *rest)
{
    while (variable && variable->type.record && (rest = strchr(rest, '.'))) {
        size_t length = strcspn(++rest, "[.");
        const PmlRecord *record = variable->type.record;
        variable = NULL;
        pml_each (field, record->fields)
            if (strncmp(field->name, rest, length) == 0 && !field->name[length])
                variable = field;
    }
    return variable;
}

char *listed_variable(State *state, int pid, const char *path, const char *printed)
{
    g_autofree char *rest = NULL, *text = wording_restore(state_subject(state), printed);
    const PmlVariable *root = root_at(state, path, &rest), *variable = field_at(root, rest);
    int number = view_number(state, text);
    if (root)
        state_put(state, state_scope(root, pid), root, rest, (Cell){true, number, NULL});
    if (root && !root->token)
        return NULL;
    /* spin shows a local of a named mtype as a number, or with a name of the plain mtype. */
    return variable && variable->type.set ? view_text(&variable->type, number)
                                          : g_steal_pointer(&text);
}

static void name_channel(State *state, int pid, const PmlVariable *root, const char *rest, int id)
{
    state_put(state, state_scope(root, pid), root, rest, (Cell){true, id, NULL});
    const PmlVariable *variable = field_at(root, rest);
    Cell channel = state_get(state, STATE_CHANNELS, GINT_TO_POINTER(id), "");
    if (variable && variable->channel && !variable->written)
        channel.number = variable->channel->capacity;
    else if (!channel.known)
        channel.number = -1;
    channel.known = true;
    state_put(state, STATE_CHANNELS, GINT_TO_POINTER(id), "", channel);
}

void listed_channel(State *state, int pid, const char *path, int id, const char *content)
{
    g_autofree char *rest = NULL;
    const PmlVariable *root = root_at(state, path, &rest);
    /* A field is listed without its structure, so it could pass for another variable. */
    if (root && root->type.base == PML_CHAN)
        name_channel(state, pid, root, rest, id);
    Cell channel = state_get(state, STATE_CHANNELS, GINT_TO_POINTER(id), "");
    state_put(state, STATE_CHANNELS, GINT_TO_POINTER(id), "",
              (Cell){true, channel.known ? channel.number : -1, content});
}

void listed_transfer(State *state, int pid, const PmlExpr *reference, int id)
{
    g_autoptr(GString) rest = g_string_new(NULL);
    if (pml_is_reference(reference) && view_append_rest((View){state, pid}, reference, rest))
        name_channel(state, pid, pml_root(reference), rest->str, id);
}
