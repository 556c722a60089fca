#include "checkers/spin/parallel/module.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define OPTIMISER_DELAY_US 15000

bool module_load(const char *file, Binding *binding)
{
    static atomic_int copies;
    g_autofree char *name = g_strdup_printf("./copy-%d.so", copies++), *content = NULL;
    gsize size;
    if (!g_file_get_contents(file, &content, &size, NULL) ||
        !g_file_set_contents_full(name, content, size, G_FILE_SET_CONTENTS_NONE, 0700, NULL))
        return false;
    void *module = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    unlink(name);
    void (*bind)(Binding *) = module ? dlsym(module, BINDING_SYMBOL) : NULL;
    if (bind)
        bind(binding);
    return bind;
}

bool module_agrees(const Binding *a, const Binding *b)
{
    return a->globals_size == b->globals_size && a->queue_type_offset == b->queue_type_offset &&
           !memcmp(a->process_sizes, b->process_sizes, a->type_count * sizeof *a->process_sizes) &&
           !memcmp(a->paddings, b->paddings, a->type_count * sizeof *a->paddings) &&
           !memcmp(a->queue_sizes, b->queue_sizes, a->queue_type_count * sizeof *a->queue_sizes);
}

/* The compiler stays in our process group, and so ends and pauses with us. */
static void *optimise(void *data)
{
    Optimiser *optimiser = data;
    g_usleep(OPTIMISER_DELAY_US);
    GPid pid;
    if (!g_spawn_async(NULL, optimiser->command, NULL,
                       G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_LEAVE_DESCRIPTORS_OPEN |
                           G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL,
                       NULL, NULL, &pid, NULL))
        return NULL;
    prlimit(pid, RLIMIT_AS, &(struct rlimit){optimiser->address_bytes, optimiser->address_bytes},
            NULL);
    /* Unreaped, its time does not count against the search's limit. */
    siginfo_t end = {0};
    optimiser->done = waitid(P_PID, pid, &end, WEXITED | WNOWAIT) == 0 &&
                      end.si_code == CLD_EXITED && end.si_status == 0;
    return NULL;
}

void optimiser_start(Optimiser *optimiser)
{
    GThread *thread =
        optimiser->command ? g_thread_try_new("optimiser", optimise, optimiser, NULL) : NULL;
    if (thread)
        g_thread_unref(thread);
}
