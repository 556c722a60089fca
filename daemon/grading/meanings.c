#include "grading/meanings.h"

#include "grading/partition.h"
#include "ltl/parse.h"

cJSON *meanings_classify(const cJSON *question, const LtlBudget *budget)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    json_each (name, json_get(question, "predicates"))
        if (cJSON_IsString(name))
            g_ptr_array_add(names, name->valuestring);
    g_autoptr(LtlPool) pool = ltl_pool_new((const char *const *)names->pdata, names->len);
    const char *assume = json_text(question, "assume");
    g_autoptr(Partition) partition =
        partition_new(assume ? ltl_parse(pool, assume, NULL, NULL) : NULL);

    g_autoptr(GHashTable) indexes = g_hash_table_new(NULL, NULL);
    cJSON *classes = cJSON_CreateArray();
    int index = 0;
    json_each (text, json_get(question, "answers")) {
        bool has_time = cJSON_IsString(text) && !budget->spent(budget->data);
        const Ltl *formula = has_time ? ltl_parse(pool, text->valuestring, NULL, NULL) : NULL;
        const Ltl *first;
        if (!formula || !partition_add(partition, formula, budget, &first, NULL))
            first = NULL;
        if (first && !g_hash_table_contains(indexes, first))
            g_hash_table_insert(indexes, (void *)first, GINT_TO_POINTER(index));
        int class = first ? GPOINTER_TO_INT(g_hash_table_lookup(indexes, first)) : index;
        cJSON_AddItemToArray(classes, cJSON_CreateNumber(class));
        index++;
    }
    return classes;
}
