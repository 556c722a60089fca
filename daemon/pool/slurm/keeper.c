/* A running worker leaves when its input closes, but a pending srun reads no input and would wait
 * for its node. SIGTERM makes srun give the allocation back; SIGKILL would leave it behind. */
#include "pool/slurm/keeper.h"

#include <errno.h>
#include <glib.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#define LEAVING_MS 2000
/* srun gives a dead node 32 s before it returns the allocation. */
#define CANCELLING_SECONDS 60
#define EXIT_NOT_RUN 127

static void become_srun(char **command, const sigset_t *blocked)
{
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    sigprocmask(SIG_UNBLOCK, blocked, NULL);
    /* If the daemon itself runs under Slurm, srun would share that allocation. */
    unsetenv("SLURM_JOB_ID");
    unsetenv("SLURM_JOBID");
    execvp(command[0], command);
    g_printerr("error: cannot run %s: %s\n", command[0], g_strerror(errno));
    _exit(EXIT_NOT_RUN);
}

int keeper_main(char **command)
{
    prctl(PR_SET_NAME, "spind-keeper");
    sigset_t awaited;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    sigaddset(&awaited, SIGTERM);
    sigprocmask(SIG_BLOCK, &awaited, NULL);
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL, .sa_flags = SA_NOCLDSTOP}, NULL);
    pid_t srun = fork();
    if (srun == 0)
        become_srun(command, &awaited);
    if (srun < 0)
        return EXIT_NOT_RUN;

    struct pollfd events[] = {{signalfd(-1, &awaited, 0), POLLIN, 0}, {STDIN_FILENO, POLLRDHUP, 0}};
    poll(events, G_N_ELEMENTS(events), -1);
    poll(events, 1, LEAVING_MS);
    int status = 0;
    if (waitpid(srun, &status, WNOHANG) == 0) {
        kill(srun, SIGTERM);
        sigdelset(&awaited, SIGTERM);
        if (sigtimedwait(&awaited, NULL, &(struct timespec){CANCELLING_SECONDS, 0}) < 0)
            kill(srun, SIGKILL);
        waitpid(srun, &status, 0);
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
