/* The worker program: reads jobs on standard input and writes one reply for each, in order. */
#pragma once

#include "worker/job.h"

#define WORKER_FLAG "--worker"

int worker_main(JobHandler *handle);
