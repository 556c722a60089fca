#include "pool/slurm/nodes.h"
#include "pool/slurm/srun.h"

#define LAUNCHED                                                                                   \
    "srun: jobid 3: nodes(1):`n1', cpu counts: 1(x1)\n"                                            \
    "srun: launching StepId=3.0 on host n1, 1 tasks: 0\n"

static void test_who_ended_it(void)
{
    static const struct {
        const char *log;
        bool revoked, expired, crashed;
    } CASES[] = {
        {LAUNCHED, false, false, false},
        {LAUNCHED "srun: error: n1: task 0: Exited with exit code 139\n", false, false, true},
        {LAUNCHED "srun: error: Node failure on n1\n", true, false, false},
        {LAUNCHED "slurmstepd-n1: error: *** STEP 3.0 ON n1 CANCELLED AT 2027-01-02T11:36:37 ***\n"
                  "srun: error: n1: task 0: Terminated\n",
         true, false, false},
        {LAUNCHED
         "slurmstepd: error: *** STEP 3.0 ON n1 CANCELLED AT 11:36 DUE TO TIME LIMIT ***\n",
         true, true, false},
        {LAUNCHED "error: *** STEP 3.0 ON n1 CANCELLED AT 11:36 DUE TO TASK FAILURE ***\n"
                  "srun: Job step aborted: Waiting up to 32 seconds for job step to finish.\n"
                  "srun: error: n1: task 0: Exited with exit code 139\n",
         false, false, true},
        {LAUNCHED "slurmstepd: error: Detected 1 oom_kill event in StepId=3.0.\n"
                  "slurmstepd: error: *** STEP 3.0 ON n1 CANCELLED AT 11:36 ***\n",
         false, false, true},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_auto(SrunReport) report = srun_report(CASES[i].log);
        g_assert_cmpstr(report.job, ==, "3");
        g_assert_cmpstr(report.node, ==, "n1");
        g_assert_cmpint(report.revoked, ==, CASES[i].revoked);
        g_assert_cmpint(report.expired, ==, CASES[i].expired);
        g_assert_cmpint(report.crashed, ==, CASES[i].crashed);
    }
}

static void test_unfinished_log(void)
{
    g_auto(SrunReport) report = srun_report("srun: job 12 queued and waiting for resources\n"
                                            "srun: launching StepId=12.0 on host n");
    g_assert_cmpstr(report.job, ==, "12");
    g_assert_null(report.node);
    g_assert_cmpstr(report.complaint, ==, "");
}

static void test_exclusion_ends(void)
{
    Nodes *nodes = nodes_new();
    g_autoptr(cJSON) tools = cJSON_Parse("{\"spin\": 1}"), newer = cJSON_Parse("{\"spin\": 2}");
    nodes_approve(nodes, "n1", tools);
    g_assert_true(nodes_is_proven(nodes, "n1", tools));
    g_assert_false(nodes_is_proven(nodes, "n1", newer));
    g_assert_false(nodes_is_proven(nodes, "n2", tools));
    nodes_reject(nodes, "n1", "no spin", 0);
    nodes_reject(nodes, "n2", "no spin", G_TIME_SPAN_MINUTE);
    g_assert_false(nodes_is_proven(nodes, "n1", tools));
    g_autofree char *both = nodes_excluded(nodes, G_TIME_SPAN_MINUTE);
    g_autofree char *later = nodes_excluded(nodes, G_TIME_SPAN_HOUR);
    g_assert_cmpstr(both, ==, "n1,n2");
    g_assert_cmpstr(later, ==, "n2");
    nodes_free(nodes);
}

/* -1 if the settings are refused. */
static int workers_for(const char *text)
{
    g_autoptr(cJSON) settings = cJSON_Parse(text);
    g_autoptr(Config) config = config_from_json(settings, NULL);
    return config ? config->slurm.workers : -1;
}

static void test_settings(void)
{
    g_assert_cmpint(workers_for("{}"), ==, 0);
    g_assert_cmpint(workers_for("{\"slurm\": {}}"), ==, 4);
    g_assert_cmpint(workers_for("{\"slurm\": {\"workers\": 9, \"account\": null}}"), ==, 9);
    g_assert_cmpint(workers_for("{\"slurm\": {\"workers\": 0}}"), ==, -1);
    g_assert_cmpint(workers_for("{\"slurm\": {\"workers\": 5000}}"), ==, -1);
    g_assert_cmpint(workers_for("{\"slurm\": {\"worker\": 1}}"), ==, -1);
    g_assert_cmpint(workers_for("{\"slurm\": {\"scratch\": \"tmp\"}}"), ==, -1);
    g_assert_cmpint(workers_for("{\"slurm\": true}"), ==, -1);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/srun/who-ended-it", test_who_ended_it);
    g_test_add_func("/srun/unfinished-log", test_unfinished_log);
    g_test_add_func("/nodes/exclusion-ends", test_exclusion_ends);
    g_test_add_func("/config/slurm", test_settings);
    return g_test_run();
}
