#include "spind/course/tla_roles.h"

#include "spind/fault.h"
#include "spind/formats.h"
#include "spind/tla_text.h"

#include <string.h>

typedef struct {
    bool has_variables;
    bool has_steps; /* an algorithm, or a primed variable outside a property [][...]_v */
} Role;

static Role role_of(GBytes *content)
{
    g_autofree char *text = tla_text_clean(g_bytes_get_data(content, NULL));
    g_auto(TlaOutline) outline = tla_outline(text);
    Role role = {outline.has_variables || outline.algorithm_end, outline.algorithm_end};
    int depth = 0; /* of brackets within such a property */
    char before[3] = "  ";
    for (TlaToken token = tla_token_before(text + outline.body);
         tla_token_next(&token) && token.start < text + outline.end;) {
        char sign = *token.start;
        if (sign == '[' && (depth > 0 || strcmp(before, "[]") == 0))
            depth++;
        depth -= sign == ']' && depth > 0;
        role.has_steps |= depth == 0 && (sign == '\'' || tla_token_is(&token, "UNCHANGED"));
        before[0] = before[1];
        before[1] = sign;
    }
    return role;
}

bool tla_roles_find_answers(Files *files, const char *model, GPtrArray *answers, GError **error)
{
    GBytes *content = files_get(files, model);
    if (!content)
        return true;
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    format_scan_tla(model, content, names);
    bool model_has_steps = role_of(content).has_steps;
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *path = path_resolve(model, names->pdata[i]);
        if (!path || !format_is(path, LANGUAGE_TLA) || !files_get(files, path) ||
            g_ptr_array_find_with_equal_func(answers, path, g_str_equal, NULL))
            continue;
        Role role = role_of(files_get(files, path));
        if (model_has_steps || !role.has_variables || !role.has_steps)
            return fault(error, FAULT_INPUT,
                         "it is unclear which file the student writes, since %s uses %s; name it "
                         "in the task file, as in \"answer\": \"%s\"",
                         model, path, model_has_steps ? model : "NAME.tla");
        g_ptr_array_add(answers, g_steal_pointer(&path));
    }
    return true;
}
