/* Threads for one task. */
#pragma once

#include <pthread.h>
#include <stdbool.h>

#define TEAM_MOST_THREADS 64

/* With a stack deep enough for any walker. False if the system allows no more threads. */
bool team_start(pthread_t *thread, void *(*work)(void *), void *data);
/* Calls `work` on up to `count` threads, this one among them, and waits for all. */
void team_run(int count, void (*work)(void *), void *data);
