/* The worker program: reads jobs on standard input and writes one reply for each, in order. */
#pragma once

#define WORKER_FLAG "--worker"

int worker_main(void);
