#include "explore/team.h"

#define STACK_BYTES ((size_t)64 << 20)

typedef struct {
    void (*work)(void *);
    void *data;
} Task;

bool team_start(pthread_t *thread, void *(*work)(void *), void *data)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    bool started = pthread_create(thread, &attributes, work, data) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

static void *perform(void *data)
{
    const Task *task = data;
    task->work(task->data);
    return NULL;
}

void team_run(int count, void (*work)(void *), void *data)
{
    Task task = {work, data};
    pthread_t threads[TEAM_MOST_THREADS];
    int started = 0;
    while (started + 1 < count && started < TEAM_MOST_THREADS &&
           team_start(&threads[started], perform, &task))
        started++;
    work(data);
    while (started > 0)
        pthread_join(threads[--started], NULL);
}
