/* Runs a whole job inside bubblewrap: a second copy of this program becomes process 1 of a fresh
 * set of namespaces, does the job in a size-capped tmpfs and hands back the reply. Nothing of the
 * job exists on the host, and everything in the sandbox dies with that process. */
#pragma once

#include "worker/job.h"

#define SANDBOX_FLAG "--confined"

/* The outer half. Fails, naming the cure, if the sandbox cannot start. */
Message *sandbox_run(const Job *job, GError **error);
/* The inner half: the main function of `spind SANDBOX_FLAG`. */
int sandbox_main(JobHandler *work);
