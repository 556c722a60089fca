#include "pool/slurm/srun.h"

#include "pool/slurm/keeper.h"
#include "spind/text.h"
#include "worker/guest.h"
#include "worker/worker.h"

#include <string.h>
#include <unistd.h>

#define LONGEST_COMPLAINT 400

static void add_text(GPtrArray *argv, const char *option, const char *value)
{
    if (value && *value)
        g_ptr_array_add(argv, g_strdup_printf("--%s=%s", option, value));
}

static void add_number(GPtrArray *argv, const char *option, int value)
{
    if (value > 0)
        g_ptr_array_add(argv, g_strdup_printf("--%s=%d", option, value));
}

static GPtrArray *begin_command(const SlurmConfig *slurm)
{
    /* Only a verbose srun names the job and the node. Buffered, it would wait for whole lines. */
    const char *fixed[] = {"spind",        KEEPER_FLAG,       slurm->srun,  "--verbose",
                           "--unbuffered", "--nodes=1",       "--ntasks=1", "--chdir=/",
                           "--mpi=none",   "--job-name=spind"};
    GPtrArray *argv = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(fixed); i++)
        g_ptr_array_add(argv, g_strdup(fixed[i]));
    add_number(argv, "cpus-per-task", slurm->cpus);
    return argv;
}

static char **end_command(GPtrArray *argv, const char *program)
{
    g_ptr_array_add(argv, g_strdup(program));
    g_ptr_array_add(argv, g_strdup(WORKER_FLAG));
    g_ptr_array_add(argv, NULL);
    return (char **)g_ptr_array_free(argv, false);
}

char **srun_first_command(const SlurmConfig *slurm, int memory_mb, const char *excluded)
{
    GPtrArray *argv = begin_command(slurm);
    add_text(argv, "partition", slurm->partition);
    add_text(argv, "account", slurm->account);
    add_text(argv, "exclude", excluded);
    add_number(argv, "mem", memory_mb);
    add_number(argv, "time", slurm->time_minutes);
    g_autofree char *copy = slurm->program ? NULL : guest_copy_path(slurm->scratch);
    add_text(argv, "bcast", copy);
    /* Unlike the program's path, this still leads to the running version after an upgrade. */
    g_autofree char *running = g_strdup_printf("/proc/%d/exe", (int)getpid());
    return end_command(argv, copy ? running : slurm->program);
}

char **srun_further_command(const SlurmConfig *slurm, const char *job, const char *copy)
{
    GPtrArray *argv = begin_command(slurm);
    add_text(argv, "jobid", job);
    g_ptr_array_add(argv, g_strdup("--overlap"));
    /* All of the allocation's memory, without taking it from the other steps. */
    add_text(argv, "mem", "0");
    return end_command(argv, slurm->program ? slurm->program : copy);
}

static char *word_after(const char *log, const char *marker, const char *ends)
{
    const char *found = strstr(log, marker);
    if (!found)
        return NULL;
    found += strlen(marker);
    size_t length = strcspn(found, ends);
    return length > 0 && found[length] ? g_utf8_make_valid(found, length) : NULL;
}

/* All but srun's own progress notes. The first lines give the cause, the later ones its effects. */
static char *complaint_in(const char *log)
{
    g_auto(GStrv) lines = g_strsplit(log, "\n", -1);
    g_autoptr(GString) errors = g_string_new(NULL);
    for (char **line = lines; *line; line++) {
        const char *error = strstr(*line, "error: ");
        const char *words = error ? error + strlen("error: ") : *line;
        bool from_srun = g_str_has_prefix(*line, "srun: ");
        if (*words && (error || !from_srun) && errors->len < 4 * LONGEST_COMPLAINT &&
            !strstr(errors->str, words))
            g_string_append_printf(errors, "%s%s", errors->len ? "; " : "", words);
    }
    return text_excerpt(errors->str, LONGEST_COMPLAINT);
}

static bool mentions(const char *log, const char *pattern)
{
    return g_regex_match_simple(pattern, log, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

SrunReport srun_report(const char *log)
{
    SrunReport report = {
        .job = word_after(log, "srun: jobid ", ":\n"),
        .node = word_after(log, " on host ", ",\n"),
        .complaint = complaint_in(log),
        .lacks_memory = mentions(log, "Memory specification can not be satisfied"),
        .revoked = mentions(log, "\\*\\*\\* .* CANCELLED|Node failure|has been revoked|"
                                 "Force Terminated|Job step aborted"),
        .expired = mentions(log, "DUE TO TIME LIMIT"),
    };
    if (!report.job)
        report.job = word_after(log, "srun: job ", " \n");
    /* Slurm also cancels a step because its task has failed, which is no doing of Slurm's. */
    bool failed = mentions(log, "DUE TO TASK FAILURE|oom.kill|task 0: Out Of Memory");
    report.revoked = report.revoked && !failed;
    report.crashed = failed || (!report.revoked && mentions(log, "error: \\S+: task 0: "));
    return report;
}

void srun_report_clear(SrunReport *report)
{
    g_free(report->job);
    g_free(report->node);
    g_free(report->complaint);
}

const char *srun_cure(const char *complaint)
{
    static const char *const CURES[][2] = {
        {"cannot run ", "install the package slurm-client, or set slurm.srun"},
        {"munge|authentication|credential", "see that munge runs, with one key on all hosts"},
        {"controller|connect|timed out", "see that slurmctld runs (scontrol ping)"},
        {"configuration (file|source)", "give this host the cluster's slurm.conf"},
        {"account", "correct slurm.account"},
        {"time limit", "lower slurm.time_minutes"},
        {"memory", "lower slurm.memory_mb"},
        {"partition", "correct slurm.partition (sinfo lists them)"},
        {"bcast|broadcast", "set slurm.scratch to a folder that the nodes can write to"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CURES); i++)
        if (mentions(complaint, CURES[i][0]))
            return CURES[i][1];
    return "try `srun true` as the daemon's user, with the options in \"slurm\"";
}
