#include "gradebook/groups.h"

#define QUESTION_FILE "answers.json"

typedef struct {
    const cJSON *student, *mark;
    int formula; /* its index among the distinct formulas */
} WrongAnswer;

static void array_free(void *array)
{
    g_array_unref(array);
}

/* For each exercise, its WrongAnswers in the order of the students. */
static GPtrArray *collect_wrong(const cJSON *book)
{
    GPtrArray *all = g_ptr_array_new_with_free_func(array_free);
    json_each (exercise, json_get(book, "exercises"))
        g_ptr_array_add(all, g_array_new(false, false, sizeof(WrongAnswer)));
    json_each (student, json_get(book, "students")) {
        guint position = 0;
        json_each (mark, json_get(student, "exercises")) {
            GArray *wrong = all->pdata[position++];
            if (json_text(mark, "normal"))
                g_array_append_val(wrong, ((WrongAnswer){student, mark, 0}));
        }
    }
    return all;
}

static char *write_question(const cJSON *exercise, GArray *wrong)
{
    g_autoptr(cJSON) question = cJSON_CreateObject();
    json_set_copy(question, "predicates", json_get(exercise, "predicates"));
    json_set_text(question, "formula",
                  json_text(exercise, "assume") ? json_text(exercise, "assume") : "true");
    cJSON *formulas = json_set_array(question, "answers");
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < wrong->len; i++) {
        WrongAnswer *answer = &g_array_index(wrong, WrongAnswer, i);
        const char *text = json_text(answer->mark, "normal");
        if (!g_hash_table_contains(seen, text)) {
            g_hash_table_insert(seen, (char *)text, GUINT_TO_POINTER(g_hash_table_size(seen)));
            json_append_text(formulas, text);
        }
        answer->formula = GPOINTER_TO_INT(g_hash_table_lookup(seen, text));
    }
    return json_print(question);
}

/* For each distinct formula, the index of the first one that is equivalent to it. */
static GArray *ask_classes(Client *client, const cJSON *exercise, GArray *wrong, GError **error)
{
    g_autofree char *question = write_question(exercise, wrong);
    g_autoptr(Files) files = files_new();
    files_put_text(files, QUESTION_FILE, question);
    g_autoptr(Message) request = message_new("group");
    json_set_text(request->head, "entry", QUESTION_FILE);
    json_set(request->head, "files", message_add_files(request, files));
    g_autoptr(Message) reply = client_call(client, request, error);
    if (!reply)
        return NULL;
    GArray *classes = g_array_new(false, false, sizeof(int));
    json_each (first, json_get(json_get(reply->head, "info"), "classes"))
        g_array_append_val(classes, first->valueint);
    return classes;
}

static cJSON *group_new(const cJSON *mark)
{
    static const char *const KEYS[] = {"relation", "witness", "accepted_by", "misconception"};
    cJSON *group = cJSON_CreateObject();
    json_set_copy(group, "formula", json_get(mark, "normal"));
    for (size_t i = 0; i < G_N_ELEMENTS(KEYS); i++)
        json_set_copy(group, KEYS[i], json_get(mark, KEYS[i]));
    json_set_number(group, "count", 0);
    json_set_array(group, "students");
    return group;
}

static int largest_first(const void *a, const void *b)
{
    return json_int(*(cJSON *const *)b, "count", 0) - json_int(*(cJSON *const *)a, "count", 0);
}

static void fill_groups(cJSON *list, const GArray *wrong, const GArray *classes)
{
    g_autofree cJSON **by_class = g_new0(cJSON *, classes->len);
    g_autoptr(GPtrArray) groups = g_ptr_array_new();
    for (guint i = 0; i < wrong->len; i++) {
        const WrongAnswer *answer = &g_array_index(wrong, WrongAnswer, i);
        cJSON **group = &by_class[g_array_index(classes, int, answer->formula)];
        if (!*group)
            g_ptr_array_add(groups, *group = group_new(answer->mark));
        json_set_number(*group, "count", json_int(*group, "count", 0) + 1);
        json_append_text(json_get(*group, "students"), json_text(answer->student, "student"));
    }
    g_ptr_array_sort(groups, largest_first);
    for (guint i = 0; i < groups->len; i++)
        cJSON_AddItemToArray(list, groups->pdata[i]);
}

bool groups_add(Client *client, cJSON *book, GError **error)
{
    g_autoptr(GPtrArray) all = collect_wrong(book);
    guint position = 0;
    json_each (exercise, json_get(book, "exercises")) {
        GArray *wrong = all->pdata[position++];
        cJSON *list = json_set_array(exercise, "groups");
        if (!wrong->len)
            continue;
        g_autoptr(GArray) classes = ask_classes(client, exercise, wrong, error);
        if (!classes)
            return false;
        fill_groups(list, wrong, classes);
    }
    return true;
}
