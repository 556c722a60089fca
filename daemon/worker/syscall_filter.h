/* The seccomp rules of the sandbox. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Binds this process and all that it starts. */
bool syscall_filter_load_common(GError **error);
/* A filter program that allows threads but no new process. */
GBytes *syscall_filter_single_process(void);
/* A filter program for native code that a user wrote: it may compute, and use plain files. */
GBytes *syscall_filter_user_code(void);
