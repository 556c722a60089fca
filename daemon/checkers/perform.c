#include "checkers/perform.h"

#include "checkers/checker.h"
#include "checkers/lint.h"
#include "spind/fault.h"
#include "spind/text.h"
#include "worker/sandbox.h"

#include <string.h>

#define LONGEST_DETAIL 1000

/* Moves the verdict's evidence to the end of `evidence`, where the result's slot finds it. */
static void move_evidence(Verdict *verdict, cJSON *evidence)
{
    if (verdict->file)
        json_set_text(verdict_evidence(verdict), "file", verdict->file);
    if (verdict->file && verdict->line)
        json_set_number(verdict->evidence, "line", verdict->line);
    if (verdict->file && verdict->column)
        json_set_number(verdict->evidence, "column", verdict->column);
    if (verdict->search) {
        json_set_text(verdict_evidence(verdict), "search", verdict->search);
        json_set_number(verdict->evidence, "states", verdict->states);
        json_set_number(verdict->evidence, "depth", verdict->depth);
    }
    cJSON_AddItemToArray(evidence, verdict->evidence ? verdict->evidence : cJSON_CreateNull());
    verdict->evidence = NULL;
}

static void write_verdict(cJSON *into, Verdict *verdict, cJSON *evidence)
{
    g_assert(verdict->outcome != VERDICT_NONE);
    g_autofree char *detail = text_excerpt(verdict->detail, LONGEST_DETAIL);
    if (verdict->outcome != VERDICT_ERROR)
        json_set_flag(into, "actual", verdict->outcome == VERDICT_HOLDS);
    if (verdict->kind)
        json_set_text(into, "kind", verdict->kind);
    json_set_text(into, "detail", detail);
    move_evidence(verdict, evidence);
}

static void write_test(const Checker *checker, Test *test, cJSON *into, cJSON *evidence)
{
    json_set_text(into, "name", test->name);
    json_set_flag(into, "expected", test->expected);
    if (json_text(test->source, "note"))
        json_set_text(into, "note", json_text(test->source, "note"));
    if (test->check) {
        json_set_text(test->check, "checker", checker->name);
        json_set(into, "check", g_steal_pointer(&test->check));
        cJSON_AddItemToArray(evidence, cJSON_CreateNull());
    } else {
        write_verdict(into, &test->verdict, evidence);
    }
}

static void write_tests(Job *job, const Checker *checker, const Plan *plan, cJSON *reply,
                        cJSON *evidence)
{
    cJSON *tests = json_set_array(reply, "tests");
    for (guint i = 0, position = 0; i < plan->tests->len; i++) {
        Test *test = plan->tests->pdata[i];
        if (!job->check && !job_wants(job, test->name))
            continue;
        write_test(checker, test, json_append_object(tests), evidence);
        for (GTreeNode *file = test->artifacts ? g_tree_node_first(test->artifacts) : NULL; file;
             file = g_tree_node_next(file)) {
            g_autofree char *path = g_strdup_printf("%u/%s", position, file_path(file));
            files_put(job->artifacts, path, file_content(file));
        }
        position++;
    }
}

static bool open_task(Job *job, const Checker *checker, cJSON *reply, cJSON *evidence,
                      GError **error)
{
    g_autoptr(Plan) plan = plan_new();
    if (!checker->open(job, plan, error)) {
        verdict_error(&plan->failure, *error);
        move_evidence(&plan->failure, evidence);
        return false;
    }
    json_set_text(plan->info, "checker", checker->name);
    json_set(reply, "info", g_steal_pointer(&plan->info));
    if (job->task)
        json_set_text(reply, "spent_file", job->entry);
    write_tests(job, checker, plan, reply, evidence);
    return true;
}

static bool check_group(Job *job, const Checker *checker, cJSON *reply, cJSON *evidence,
                        GError **error)
{
    g_autoptr(Plan) plan = plan_new();
    if (!checker->check_group(job, plan, error))
        return false;
    write_tests(job, checker, plan, reply, evidence);
    return true;
}

static bool check_test(Job *job, const Checker *checker, cJSON *reply, cJSON *evidence,
                       GError **error)
{
    g_auto(Verdict) verdict = {0};
    if (!checker->check(job, &verdict, error)) {
        verdict_error(&verdict, *error);
        move_evidence(&verdict, evidence);
        return false;
    }
    write_verdict(json_set_object(reply, "verdict"), &verdict, evidence);
    return true;
}

/* Nothing is stored, so the evidence goes with the verdict. */
static void simulate_task(Job *job, const Checker *checker, cJSON *reply)
{
    g_auto(Verdict) verdict = {0};
    g_autoptr(GError) failure = NULL;
    if (!checker->simulate)
        fault(&failure, FAULT_INPUT, "%s is no Promela model, so it cannot be simulated",
              job->entry);
    if (!checker->simulate || !checker->simulate(job, &verdict, reply, &failure))
        verdict_error(&verdict, failure);
    g_autoptr(cJSON) evidence = cJSON_CreateArray();
    write_verdict(json_set_object(reply, "verdict"), &verdict, evidence);
    json_set(reply, "run", cJSON_DetachItemFromArray(evidence, 0));
    g_tree_remove_all(job->artifacts);
}

static bool export_test(Job *job, const Checker *checker, GError **error)
{
    const cJSON *head = job->request->head;
    Files *stored = message_files(job->request, json_get(head, "stored"), error);
    if (!stored)
        return false;
    g_tree_unref(job->artifacts);
    job->artifacts = stored;
    return !checker->export || checker->export(job, json_text(head, "test"), error);
}

static JobType type_of(const Job *job)
{
    if (json_is(job->request->head, "type", "lint"))
        return JOB_LINT;
    if (json_is(job->request->head, "type", "simulate"))
        return JOB_SIMULATE;
    return json_is(job->request->head, "type", "export") ? JOB_EXPORT
           : job->check                                  ? JOB_CHECK
                                                         : JOB_OPEN;
}

static const Checker *find_checker(Job *job, GError **error)
{
    if (type_of(job) != JOB_CHECK)
        return checker_for_task(job, error);
    const Checker *checker = checker_named(json_text(job->check, "checker"));
    if (!checker)
        fault(error, FAULT_INTERNAL, "the check names an unknown checker");
    return checker;
}

static void attach_evidence(Message *reply, const cJSON *evidence)
{
    char *text = json_print(evidence);
    g_autoptr(GBytes) content = g_bytes_new_take(text, strlen(text));
    if (json_first(evidence) && g_bytes_get_size(content) <= BLOB_MAX_SIZE) {
        g_autoptr(GBytes) blob = blob_pack(content);
        json_set(reply->head, "evidence", message_add_blob(reply, blob));
    }
}

static Message *perform_here(Job *job, const Checker *checker, GError **error)
{
    Message *reply = message_new(NULL);
    g_autoptr(cJSON) evidence = cJSON_CreateArray();
    switch (type_of(job)) {
    case JOB_OPEN:
        open_task(job, checker, reply->head, evidence, error);
        break;
    case JOB_CHECK:
        (json_get(job->check, "group") ? check_group : check_test)(job, checker, reply->head,
                                                                   evidence, error);
        break;
    case JOB_LINT:
        lint_task(job, checker, reply->head, error);
        break;
    case JOB_SIMULATE:
        simulate_task(job, checker, reply->head);
        break;
    case JOB_EXPORT:
        export_test(job, checker, error);
        break;
    }
    if (!job->postponed) {
        attach_evidence(reply, evidence);
        json_set(reply->head, "artifacts", message_add_files(reply, job->artifacts));
    }
    return reply;
}

/* For a task that no checker can open. */
static Message *place_failure(const GError *error)
{
    g_auto(Verdict) verdict = {0};
    g_autoptr(cJSON) evidence = cJSON_CreateArray();
    verdict_error(&verdict, error);
    move_evidence(&verdict, evidence);
    Message *reply = message_new(NULL);
    attach_evidence(reply, evidence);
    return reply;
}

static Message *perform(Job *job, GError **error)
{
    const Checker *checker = find_checker(job, error);
    if (!checker)
        return type_of(job) == JOB_LINT   ? lint_unreadable(job, error)
               : type_of(job) == JOB_OPEN ? place_failure(*error)
                                          : NULL;
    if (job->site->confined || !(checker->confined & type_of(job)))
        return perform_here(job, checker, error);
    if (checker->prepare && !checker->prepare(job, error))
        return NULL;
    return job->site->config->sandbox ? sandbox_run(job, error) : perform_here(job, checker, error);
}

/* The reply from a sandbox already lists the stages that ran inside. */
static void add_stages(Job *job, cJSON *reply)
{
    json_move_items(json_get(reply, "stages"), job->stages);
    json_set(reply, "stages", g_steal_pointer(&job->stages));
}

Message *perform_job(const Site *site, const Message *request)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Job) job = job_new(site, request, &error);
    if (!job)
        return message_new_error(error);
    Message *reply = perform(job, &error);
    if (!reply)
        reply = message_new(NULL);
    add_stages(job, reply->head);
    if (job->hungry)
        json_set_flag(reply->head, "hungry", true);
    if (job->postponed) {
        json_set(reply->head, "resume", g_steal_pointer(&job->postponed));
    } else if (error) {
        /* A full disk is no verdict on the task: the daemon tries such a job again. */
        if (g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_NOSPC)) {
            g_autoptr(GError) full = g_steal_pointer(&error);
            fault(&error, site->confined ? FAULT_LIMIT : FAULT_UNAVAILABLE, "%s", full->message);
        }
        g_auto(Verdict) verdict = {0};
        g_autoptr(cJSON) no_evidence = cJSON_CreateArray();
        verdict_error(&verdict, error);
        write_verdict(json_set_object(reply->head, "error"), &verdict, no_evidence);
    }
    return reply;
}
