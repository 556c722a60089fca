/* Runs one program under limits and says how it ended. Knows nothing of jobs or stages. */
#pragma once

#include <glib.h>
#include <stdatomic.h>
#include <stdbool.h>

#define PROCESS_SHARED_FD 3
#define PROCESS_PROGRAM_FD 4
#define PROCESS_GAUGE_FD 5

/* Called many times a second while the program runs, with its output so far. */
typedef void ProcessTend(void *data, const GString *output);

/* A limit of zero means none. */
typedef struct {
    const char *const *argv;        /* argv[0] is an absolute path */
    const char *const *environment; /* NAME=VALUE, beyond a minimal fixed set; may be NULL */
    const char *folder;
    GBytes *input;  /* may be NULL */
    int shared_fd;  /* if not 0, the program gets it as PROCESS_SHARED_FD */
    int program_fd; /* likewise, as PROCESS_PROGRAM_FD; it must be a higher number than that */
    int gauge_fd;   /* likewise, as PROCESS_GAUGE_FD; it must be no lower a number than that */
    int cancel_fd;  /* if not 0, the program is killed once this is readable */
    /* If set, the program is paused while this is 0, and its wall-clock limit with it. */
    const atomic_int *cores;
    ProcessTend *tend; /* may be NULL */
    void *tend_data;

    double cpu_seconds, wall_seconds;
    int threads; /* that may use up the CPU time side by side */
    gint64 address_bytes;
    gint64 output_bytes;  /* for all that it prints, and for each file */
    gint64 file_bytes;    /* for each file instead, if larger */
    int processes, files; /* counted over the whole sandbox, so meaningless outside one */
    GBytes *seccomp;      /* a filter program, or NULL */
    bool interrupt_first; /* at a time limit, send SIGINT and allow a moment for last words */
    bool ends_unread; /* it ends by itself once nobody reads its output, so our death spares it */
} Process;

typedef enum {
    PROCESS_EXITED,
    PROCESS_SIGNALLED,
    PROCESS_OUT_OF_CPU,
    PROCESS_OUT_OF_WALL,
    PROCESS_OUT_OF_OUTPUT,
    PROCESS_CANCELLED,
} ProcessEnd;

typedef struct {
    ProcessEnd end;
    int code;        /* the exit status, or the signal */
    GString *output; /* stdout and stderr as they came */
    double wall_seconds, cpu_seconds;
    gint64 peak_kb;
} ProcessResult;

/* Fails only if the program could not be started. Its whole process group is dead on return. */
bool process_run(const Process *process, ProcessResult *result, GError **error);
bool process_succeeded(const ProcessResult *result);
void process_result_clear(ProcessResult *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ProcessResult, process_result_clear)
