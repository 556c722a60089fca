#include "checkers/grading/tla/witness.h"

#include <string.h>

#define MOST_PREDICATES 24
#define LONGEST_VALUE 200

/* The predicates that hold, or NULL if one is too long. */
static cJSON *moment_of(const cJSON *values, char **variables)
{
    g_autoptr(cJSON) moment = cJSON_CreateObject();
    for (char **variable = variables; *variable; variable++) {
        const char *value = json_text(values, *variable);
        if (value && strlen(value) > LONGEST_VALUE)
            return NULL;
        g_autofree char *predicate = value ? g_strdup_printf("%s = %s", *variable, value) : NULL;
        if (predicate)
            cJSON_AddNumberToObject(moment, predicate, 1);
    }
    return g_steal_pointer(&moment);
}

/* No property of TLA+ tells a repeated moment from a single one. */
static bool add_moment(cJSON *list, const cJSON *values, char **variables, cJSON *predicates)
{
    g_autoptr(cJSON) moment = moment_of(values, variables);
    json_each (predicate, moment)
        if (!json_get(predicates, predicate->string))
            cJSON_AddNumberToObject(predicates, predicate->string, 0);
    bool fits = moment && cJSON_GetArraySize(predicates) <= MOST_PREDICATES;
    if (fits && !(json_first(list) && cJSON_Compare(json_first(list)->prev, moment, true)))
        cJSON_AddItemToArray(list, g_steal_pointer(&moment));
    return fits;
}

void witness_add(cJSON *info, const cJSON *counterexample, char **variables)
{
    const cJSON *steps = json_get(counterexample, "steps");
    if (!steps || json_get(counterexample, "omitted"))
        return;
    g_autoptr(cJSON) witness = cJSON_CreateObject(), predicates = cJSON_CreateObject();
    g_autoptr(cJSON) values = cJSON_Duplicate(json_get(counterexample, "initial"), true);
    cJSON *parts[] = {json_set_array(witness, "prefix"), json_set_array(witness, "loop")};
    /* The last step of a cycle leads back to its start. */
    int last = cJSON_GetArraySize(steps) - (json_get(counterexample, "cycle") != NULL);
    int cycle = json_int(counterexample, "cycle", last);
    const cJSON *step = json_first(steps);
    for (int i = 0; i <= last; i++, step = step ? step->next : NULL) {
        if (!add_moment(parts[i >= cycle], values, variables, predicates))
            return;
        json_each (change, json_get(step, "changes"))
            json_set_copy(values, change->string, change);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        json_each (moment, parts[i])
            json_each (predicate, predicates)
                if (!json_get(moment, predicate->string))
                    cJSON_AddNumberToObject(moment, predicate->string, 0);
    json_set(info, "witness", g_steal_pointer(&witness));
    json_set_text(info, "accepted_by", "answer");
}
