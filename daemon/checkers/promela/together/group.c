#include "checkers/promela/together/group.h"

#include "checkers/promela/decide.h"

/* Each member's result repeats the whole check. */
#define MOST_MEMBERS 16

typedef struct {
    Test *test;
    PmlModel *model; /* NULL if it cannot be read */
    const SurveyEntry *question;
} Member;

struct Group {
    Job *job;
    Plan *plan;
    Survey *survey;
    GArray *members;
    GPtrArray *models; /* that it has read */
    PmlModel *common;  /* of the tests that have no formula to be read with it; or NULL */
};

static bool may_share(const Job *job, const Test *test)
{
    const cJSON *check = test->check;
    return check && !json_get(check, "group") && survey_is_allowed(job) &&
           (!json_text(check, "check") || json_is(check, "check", "safety"));
}

static PmlModel *model_of(Group *group, const cJSON *check)
{
    bool common = !json_text(check, "formula");
    if (common && group->common)
        return group->common;
    g_auto(Verdict) unused = {0};
    g_autoptr(GError) failure = NULL;
    PmlModel *model = reading_load(group->job, check, &unused, &failure);
    if (model)
        g_ptr_array_add(group->models, model);
    group->common = common ? model : group->common;
    return model;
}

static void admit(Group *group, Test *test)
{
    Member member = {test, group->job->postponed ? NULL : model_of(group, test->check), NULL};
    if (member.model)
        member.question = decide_ask(group->job, member.model, test->check, group->survey);
    g_array_append_val(group->members, member);
}

static Group *group_about(Job *job, Plan *plan, const cJSON *check, PmlModel *common)
{
    Group group = {job,
                   plan,
                   survey_new(job, check),
                   g_array_new(false, false, sizeof(Member)),
                   g_ptr_array_new_with_free_func((GDestroyNotify)pml_model_free),
                   common};
    return g_memdup2(&group, sizeof group);
}

Group *group_new(Job *job, Plan *plan, PmlModel *lone)
{
    Group *group = NULL;
    for (guint i = 0; i < plan->tests->len && (!group || group->members->len < MOST_MEMBERS); i++) {
        Test *test = plan->tests->pdata[i];
        if (!job_wants(job, test->name) || !may_share(job, test))
            continue;
        group = group ? group : group_about(job, plan, test->check, lone);
        if (survey_is_about(group->survey, test->check))
            admit(group, test);
    }
    g_clear_pointer(&job->postponed, cJSON_Delete);
    job->hungry = false;
    return group ? group : group_about(job, plan, NULL, lone);
}

void group_free(Group *group)
{
    survey_free(group->survey);
    g_array_unref(group->members);
    g_ptr_array_unref(group->models);
    g_free(group);
}

Survey *group_survey(const Group *group)
{
    return group->survey;
}

static void give_one_check(const GPtrArray *tests, bool as_one)
{
    if (tests->len < 2)
        return;
    g_autoptr(cJSON) check = reading_model_of(((const Test *)tests->pdata[0])->check);
    if (as_one)
        json_set_flag(check, "as_one", true);
    cJSON *members = json_set_array(check, "group");
    for (guint i = 0; i < tests->len; i++) {
        Test *test = tests->pdata[i];
        cJSON_DeleteItemFromObjectCaseSensitive(test->check, "model");
        cJSON_DeleteItemFromObjectCaseSensitive(test->check, "defines");
        json_set_flag(test->check, "expected", test->expected);
        cJSON_AddItemToArray(members, test->check);
    }
    for (guint i = 0; i < tests->len; i++) {
        Test *test = tests->pdata[i];
        test->check = cJSON_Duplicate(check, true);
        json_set_number(test->check, "member", i);
    }
}

/* What cannot be decided quickly, or is an ERROR, stays a check. */
static void decide_now(const Group *group, const Member *member)
{
    Job *job = group->job;
    Test *test = member->test;
    g_autoptr(GError) failure = NULL;
    if (decide(job, member->model, test->check, group->survey, &test->verdict, &failure))
        g_clear_pointer(&test->check, cJSON_Delete);
    else
        verdict_clear(&test->verdict);
    if (!test->check && survey_has_answered(member->question)) {
        test->artifacts = job->artifacts;
        job->artifacts = files_new();
    }
    g_tree_remove_all(job->artifacts);
    job->hungry = false;
    if (job->postponed) {
        json_set_flag(test->check, "long", true);
        json_set(test->check, "resume", g_steal_pointer(&job->postponed));
    }
}

/* With `goes_on`, those that are left and that one exploration could decide are grouped for it. A
 * test that expects a violation would only cut that short. */
static void decide_answered(const Group *group, bool goes_on)
{
    g_autoptr(GPtrArray) left = g_ptr_array_new();
    for (guint i = 0; i < group->members->len; i++) {
        const Member *member = &g_array_index(group->members, Member, i);
        if (survey_has_answered(member->question))
            decide_now(group, member);
        else if (goes_on && member->test->expected && survey_is_statewise(member->question) &&
                 member->question != survey_culprit(group->survey))
            g_ptr_array_add(left, member->test);
    }
    give_one_check(left, true);
}

static bool is_member(const Group *group, const Test *test)
{
    for (guint i = 0; i < group->members->len; i++)
        if (g_array_index(group->members, Member, i).test == test)
            return true;
    return false;
}

static void group_the_others(const Group *group)
{
    g_autoptr(GHashTable) filling = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < group->plan->tests->len; i++) {
        Test *test = group->plan->tests->pdata[i];
        if (!job_wants(group->job, test->name) || !may_share(group->job, test) ||
            is_member(group, test))
            continue;
        g_autoptr(cJSON) model = reading_model_of(test->check);
        char *key = json_print(model);
        GPtrArray *tests = g_hash_table_lookup(filling, key);
        if (!tests || tests->len == MOST_MEMBERS)
            g_ptr_array_add(groups, tests = g_ptr_array_new());
        g_hash_table_insert(filling, key, tests);
        g_ptr_array_add(tests, test);
    }
    for (guint i = 0; i < groups->len; i++)
        give_one_check(groups->pdata[i], false);
}

/* A job of its own would cost a lone test more than most searches do. */
static void decide_lone_test(Group *group)
{
    Test *test = group->plan->tests->pdata[0];
    if (!test->check || !group->job->quick || !job_wants(group->job, test->name))
        return;
    Member lone = group->members->len ? g_array_index(group->members, Member, 0)
                                      : (Member){test, model_of(group, test->check), NULL};
    g_clear_pointer(&group->job->postponed, cJSON_Delete);
    if (lone.model)
        decide_now(group, &lone);
}

void group_settle(Group *group)
{
    decide_answered(group, true);
    if (group->plan->tests->len == 1)
        decide_lone_test(group);
    else
        group_the_others(group);
}

bool group_check(Job *job, Plan *plan, GError **error)
{
    g_autoptr(Group) group = group_about(job, plan, job->check, NULL);
    json_each (member, json_get(job->check, "group")) {
        Test *test = plan_add_test(plan, "", json_flag(member, "expected"));
        test->check = reading_model_of(job->check);
        json_each (field, member)
            if (strcmp(field->string, "expected") != 0)
                json_set_copy(test->check, field->string, field);
        admit(group, test);
    }
    bool as_one = json_flag(job->check, "as_one");
    (as_one ? survey_run_as_one : survey_run_briefly)(group->survey);
    if (job->postponed || job->hungry)
        return fault(error, FAULT_UNAVAILABLE, "postponed");
    decide_answered(group, !as_one || survey_culprit(group->survey));
    return !job_is_cancelled(job) || fault(error, FAULT_CANCELLED, "cancelled");
}
