#include "gradebook/groups.h"

#include "daemon/fan_out.h"

#define QUESTION_FILE "answers.json"

typedef struct {
    const cJSON *student, *mark;
    int formula; /* its index among the distinct formulas */
} WrongAnswer;

typedef struct {
    cJSON *exercise;
    GArray *wrong; /* of WrongAnswer, in the order of the students */
} Question;

static void question_clear(void *question)
{
    g_array_unref(((Question *)question)->wrong);
}

/* A Question for each exercise that has wrong answers. */
static GArray *collect_questions(const cJSON *book)
{
    GArray *all = g_array_new(false, false, sizeof(Question));
    g_array_set_clear_func(all, question_clear);
    json_each (exercise, json_get(book, "exercises")) {
        Question question = {exercise, g_array_new(false, false, sizeof(WrongAnswer))};
        g_array_append_val(all, question);
        json_set_array(exercise, "groups");
    }
    json_each (student, json_get(book, "students")) {
        guint position = 0;
        json_each (mark, json_get(student, "exercises")) {
            GArray *wrong = g_array_index(all, Question, position++).wrong;
            if (json_text(mark, "normal"))
                g_array_append_val(wrong, ((WrongAnswer){student, mark, 0}));
        }
    }
    for (guint i = all->len; i-- > 0;)
        if (!g_array_index(all, Question, i).wrong->len)
            g_array_remove_index_fast(all, i);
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

static Message *request_classes(void *questions, guint index)
{
    const Question *question = &((Question *)questions)[index];
    g_autofree char *text = write_question(question->exercise, question->wrong);
    g_autoptr(Files) files = files_new();
    files_put_text(files, QUESTION_FILE, text);
    Message *request = message_new("group");
    json_set_text(request->head, "entry", QUESTION_FILE);
    json_set(request->head, "files", message_add_files(request, files));
    return request;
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

/* For each distinct formula, the reply has the index of the first one that is equivalent to it. */
static bool take_classes(void *questions, guint index, const Message *reply, GError **error)
{
    const Question *question = &((Question *)questions)[index];
    if (json_get(reply->head, "error"))
        return json_to_fault(json_get(reply->head, "error"), error);
    g_autoptr(GArray) classes = g_array_new(false, false, sizeof(int));
    json_each (first, json_get(json_get(reply->head, "info"), "classes"))
        g_array_append_val(classes, first->valueint);
    fill_groups(json_get(question->exercise, "groups"), question->wrong, classes);
    return true;
}

bool groups_add(Client *client, cJSON *book, GError **error)
{
    g_autoptr(GArray) questions = collect_questions(book);
    return fan_out(
        client, &(FanOut){questions->len, request_classes, take_classes, questions->data}, error);
}
