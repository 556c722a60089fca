#include "checkers/trace/task.h"

#include "checkers/task_file.h"
#include "ltl/parse.h"
#include "ltl/print.h"
#include "spind/text.h"

#include <string.h>

#define LONGEST_QUOTE 60

static const char *const TASK_KEYS[] = {"predicates", "formula", NULL};
/* Without a formula, this may be a model's task whose key is misspelt. */
static const char *const KEYS_WITHOUT_FORMULA[] = {"predicates", "formula", "model", NULL};
static const char *const TEST_KEYS[] = {"prefix", "loop", NULL};

typedef struct {
    const char *file;
    GPtrArray *names;    /* the predicates */
    GHashTable *indices; /* name -> its index + 1 */
} Reader;

static void reader_clear(Reader *reader)
{
    g_ptr_array_unref(reader->names);
    g_hash_table_unref(reader->indices);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reader, reader_clear)

static const char *predicate_flaw(const Reader *reader, const char *name)
{
    if (!ltl_is_name(name))
        return "is no name: use letters, digits, _ and $, and no digit first";
    if (strcmp(name, "true") == 0 || strcmp(name, "false") == 0)
        return "is a constant and cannot name a predicate";
    return g_hash_table_contains(reader->indices, name) ? "is declared twice" : NULL;
}

static bool read_predicates(Reader *reader, const cJSON *list, GError **error)
{
    if (!cJSON_IsArray(list) || !json_first(list))
        return task_refuse(reader->file, "predicates", error,
                           "%s a list of at least one name, such as [\"req\", \"ack\"]",
                           list ? "must be" : "missing; give");
    if (cJSON_GetArraySize(list) > LTL_MAX_PREDICATES)
        return fault_in(error, FAULT_LIMIT, reader->file, "predicates: more than the limit of %d",
                        LTL_MAX_PREDICATES);
    json_each (item, list) {
        char *name = cJSON_GetStringValue(item);
        const char *flaw = name ? predicate_flaw(reader, name) : "must be a string, in quotes";
        if (flaw) {
            g_autofree char *where = g_strdup_printf("predicates[%u]", reader->names->len);
            g_autofree char *written = json_print(item);
            g_autofree char *quote = text_excerpt(written, LONGEST_QUOTE);
            return task_refuse(reader->file, where, error, "%s %s", quote, flaw);
        }
        g_ptr_array_add(reader->names, name);
        g_hash_table_insert(reader->indices, name, GUINT_TO_POINTER(reader->names->len));
    }
    return true;
}

static bool read_formula(const Reader *reader, const cJSON *json, TraceTask *task, GError **error)
{
    task->text = json_text(json, "formula");
    if (!task->text)
        return task_refuse(reader->file, "formula", error,
                           "%s a string, such as \"[] (req -> <> ack)\"",
                           json_get(json, "formula") ? "must be" : "missing; give");
    bool surprising = false;
    task->pool = ltl_pool_new((const char *const *)reader->names->pdata, reader->names->len);
    task->formula = ltl_parse(task->pool, task->text, &surprising, error);
    if (!task->formula) {
        fault_nest(error, reader->file, "formula");
        return false;
    }
    task->reading = surprising ? ltl_print_grouped(task->formula) : NULL;
    return true;
}

static char *undeclared_flaw(const Reader *reader, const char *key)
{
    g_autofree char *quote = text_excerpt(key, LONGEST_QUOTE);
    g_autofree char *typed = g_strstrip(g_utf8_casefold(key, -1));
    for (guint i = 0; i < reader->names->len; i++) {
        const char *name = reader->names->pdata[i];
        g_autofree char *folded = g_utf8_casefold(name, -1);
        if (strcmp(typed, folded) == 0)
            return g_strdup_printf("undeclared predicate \"%s\"; did you mean \"%s\"?", quote,
                                   name);
    }
    return g_strdup_printf("undeclared predicate \"%s\"", quote);
}

static char *value_flaw(const cJSON *value)
{
    g_autofree char *written = json_print(value);
    g_autofree char *quote = text_excerpt(written, LONGEST_QUOTE);
    return g_strdup_printf("\"%s\" is %s but must be 0, 1, false or true%s", value->string, quote,
                           cJSON_IsString(value) ? ", without quotes" : "");
}

static char *missing_flaw(const Reader *reader, const cJSON *state)
{
    void **name = reader->names->pdata;
    while (json_get(state, *name))
        name++;
    return g_strdup_printf("missing predicate \"%s\"; each state gives a value for every one",
                           (const char *)*name);
}

/* Returns NULL, or what is wrong with the state. The JSON holds no key twice. */
static char *read_state(const Reader *reader, const cJSON *state, LtlLasso *lasso, size_t moment)
{
    if (!cJSON_IsObject(state))
        return g_strdup_printf("a state must be an object, such as {\"%s\": 1}",
                               (const char *)reader->names->pdata[0]);
    unsigned count = 0;
    json_each (value, state) {
        unsigned index = GPOINTER_TO_UINT(g_hash_table_lookup(reader->indices, value->string));
        if (!index)
            return undeclared_flaw(reader, value->string);
        double number = cJSON_IsNumber(value) ? value->valuedouble
                        : cJSON_IsBool(value) ? cJSON_IsTrue(value)
                                              : -1;
        if (number != 0 && number != 1)
            return value_flaw(value);
        ltl_lasso_set(lasso, moment, index - 1, number == 1);
        count++;
    }
    return count < lasso->atoms ? missing_flaw(reader, state) : NULL;
}

static bool read_states(const Reader *reader, guint test, const cJSON *states, LtlLasso *lasso,
                        size_t first, GError **error)
{
    size_t moment = first;
    json_each (state, states) {
        g_autofree char *flaw = read_state(reader, state, lasso, moment);
        if (flaw) {
            g_autofree char *where =
                g_strdup_printf("tests[%u].%s[%zu]", test, states->string, moment - first);
            return task_refuse(reader->file, where, error, "%s", flaw);
        }
        moment++;
    }
    return true;
}

static bool is_state_list(const cJSON *list)
{
    return cJSON_IsArray(list) && json_first(list);
}

static LtlLasso *read_lasso(const Reader *reader, guint test, const cJSON *source, GError **error)
{
    const cJSON *prefix = json_get(source, "prefix"), *loop = json_get(source, "loop");
    if (!is_state_list(prefix) || (loop && !is_state_list(loop))) {
        bool in_loop = is_state_list(prefix);
        g_autofree char *where = g_strdup_printf("tests[%u].%s", test, in_loop ? "loop" : "prefix");
        task_refuse(reader->file, where, error, "%s a list of at least one state%s",
                    prefix ? "must be" : "missing; give",
                    in_loop ? "; leave \"loop\" out if every predicate stays 0 after the prefix"
                            : ", the first of which is t=0");
        return NULL;
    }
    g_autoptr(LtlLasso) lasso = ltl_lasso_new(reader->names->len, cJSON_GetArraySize(prefix),
                                              loop ? cJSON_GetArraySize(loop) : 1);
    bool read = read_states(reader, test, prefix, lasso, 0, error) &&
                (!loop || read_states(reader, test, loop, lasso, lasso->prefix, error));
    return read ? g_steal_pointer(&lasso) : NULL;
}

TraceTask *trace_task_read(const char *file, const cJSON *json, Plan *plan, GError **error)
{
    g_auto(Reader) reader = {file, g_ptr_array_new(), g_hash_table_new(g_str_hash, g_str_equal)};
    g_autoptr(TraceTask) task = g_new0(TraceTask, 1);
    task->lassos = g_ptr_array_new_with_free_func((GDestroyNotify)ltl_lasso_free);
    const char *const *keys = json_get(json, "formula") ? TASK_KEYS : KEYS_WITHOUT_FORMULA;
    if (!task_read_tests(file, json, keys, TEST_KEYS, plan, error) ||
        !read_predicates(&reader, json_get(json, "predicates"), error) ||
        !read_formula(&reader, json, task, error))
        return NULL;
    for (guint i = 0; i < plan->tests->len; i++) {
        const Test *test = plan->tests->pdata[i];
        LtlLasso *lasso = read_lasso(&reader, i, test->source, error);
        if (!lasso)
            return NULL;
        g_ptr_array_add(task->lassos, lasso);
    }
    return g_steal_pointer(&task);
}

void trace_task_free(TraceTask *task)
{
    g_clear_pointer(&task->pool, ltl_pool_free);
    g_ptr_array_unref(task->lassos);
    g_free(task->reading);
    g_free(task);
}
