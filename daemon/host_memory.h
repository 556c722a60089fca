/* How much memory there is to plan with. */
#pragma once

/* Of so much, jobs get this. */
#define MEMORY_FOR_JOBS(mb) ((mb) / 4 * 3)

int host_memory_installed_mb(void);
/* The same, or the lowest limit on this process's cgroup and those above it. `root` is the folder
 * that holds proc and sys. */
int host_memory_allowed_mb(const char *root);
