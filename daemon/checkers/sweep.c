#include "checkers/sweep.h"

#include "checkers/task_file.h"
#include "spind/fault.h"
#include "spind/text.h"

#include <string.h>

#define MOST_VARIANTS 1000

static Variant *variant_new(char *suffix, cJSON *defines)
{
    return g_memdup2(&(Variant){suffix, defines}, sizeof(Variant));
}

static void variant_free(void *data)
{
    Variant *variant = data;
    g_free(variant->suffix);
    cJSON_Delete(variant->defines);
    g_free(variant);
}

/* A test's name is also a folder's. */
static char *longer_suffix(const char *suffix, const char *name, const cJSON *value)
{
    g_autofree char *shown =
        cJSON_IsString(value) ? g_strdup(value->valuestring) : json_print(value);
    g_autofree char *printable = text_printable(shown, false);
    return g_strdup_printf("%.*s%c%s=%s]", (int)MAX(strlen(suffix), 1) - 1, suffix,
                           *suffix ? ',' : '[', name, g_strdelimit(printable, "/\\", '_'));
}

static bool vary(GPtrArray *variants, const cJSON *define, DefineReader *read, GError **error)
{
    const char *name = define->string;
    if (!cJSON_IsArray(define)) {
        g_autofree char *text = read(name, define, error);
        for (guint i = 0; text && i < variants->len; i++)
            json_set_text(((Variant *)variants->pdata[i])->defines, name, text);
        return text;
    }
    guint count = variants->len;
    if (!json_first(define))
        return fault(error, FAULT_INPUT, "the list of values for %s is empty", name);
    if ((size_t)cJSON_GetArraySize(define) * count > MOST_VARIANTS)
        return fault(error, FAULT_LIMIT, "more than the limit of %d combinations", MOST_VARIANTS);
    for (guint i = 0; i < count; i++)
        json_each (value, define) {
            const Variant *base = variants->pdata[i];
            g_autofree char *text = read(name, value, error);
            if (!text)
                return false;
            Variant *variant = variant_new(longer_suffix(base->suffix, name, value),
                                           cJSON_Duplicate(base->defines, true));
            json_set_text(variant->defines, name, text);
            g_ptr_array_add(variants, variant);
        }
    g_ptr_array_remove_range(variants, 0, count);
    return true;
}

GPtrArray *sweep_variants(const Job *job, const char *where, const cJSON *own, DefineReader *read,
                          GError **error)
{
    const cJSON *common = json_get(job->options, "defines");
    if (own && !cJSON_IsObject(own)) {
        task_refuse(job->entry, where, error, "\"defines\" must be like {\"N\": 3}");
        return NULL;
    }
    g_autoptr(GPtrArray) variants = g_ptr_array_new_with_free_func(variant_free);
    g_ptr_array_add(variants, variant_new(g_strdup(""), cJSON_CreateObject()));
    json_each (define, own)
        if (!vary(variants, define, read, error)) {
            g_prefix_error(error, "defines: ");
            fault_nest(error, job->entry, where);
            return NULL;
        }
    json_each (define, cJSON_IsObject(common) ? common : NULL)
        if (!json_get(own, define->string) && !vary(variants, define, read, error)) {
            fault_nest(error, job->entry, "-D");
            return NULL;
        }
    return g_steal_pointer(&variants);
}

void sweep_apply(const Variant *variant, cJSON *check)
{
    if (json_first(variant->defines))
        json_set_copy(check, "defines", variant->defines);
}

static bool add_variant(const Job *job, Plan *plan, const Test *base, const Variant *variant,
                        GHashTable *names, GError **error)
{
    if (plan->tests->len == TASK_MAX_TESTS)
        return fault_in(error, FAULT_LIMIT, job->entry, "more than the limit of %d tests",
                        TASK_MAX_TESTS);
    g_autofree char *name = g_strconcat(base->name, variant->suffix, NULL);
    Test *test = plan_add_test(plan, name, base->expected);
    test->source = base->source;
    test->check = cJSON_Duplicate(base->check, true);
    sweep_apply(variant, test->check);
    if (strlen(name) > TASK_LONGEST_NAME)
        return task_refuse(job->entry, "", error, "the name of a test is longer than %d bytes: %s",
                           TASK_LONGEST_NAME, name);
    return g_hash_table_add(names, test->name) ||
           task_refuse(job->entry, "", error, "duplicate test name \"%s\"", name);
}

bool sweep_tests(const Job *job, Plan *plan, DefineReader *read, GError **error)
{
    g_autoptr(Plan) written = plan_new();
    g_ptr_array_extend_and_steal(written->tests, g_ptr_array_ref(plan->tests));
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < written->tests->len; i++) {
        const Test *base = written->tests->pdata[i];
        g_autofree char *where = g_strdup_printf("tests[%u]", i);
        g_autoptr(GPtrArray) variants =
            sweep_variants(job, where, json_get(base->source, "defines"), read, error);
        if (!variants)
            return false;
        for (guint j = 0; j < variants->len; j++)
            if (!add_variant(job, plan, base, variants->pdata[j], names, error))
                return false;
    }
    return true;
}
