/* Runs Java as a stage. Starting it costs more than a small search, so one machine both translates
 * and checks (assets/Launcher.java). */
#pragma once

#include "checkers/tla/output.h"
#include "worker/stage.h"

/* Where the spec's Print and PrintT go, in the job's folder. */
#define TLA_PRINTED "printed.txt"
/* See kit.h. */
#define JAVA_JAR "launcher.jar"

#define JAVA_STACK_MB 16

/* The program, with the flags of every machine. */
GStrvBuilder *java_command(const Job *job, StageKind kind);
void java_add(GStrvBuilder *argv, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Makes `name` in the job's folder lead to the jar. */
bool java_link(Job *job, const char *jar, const char *name, GError **error);

typedef struct {
    const char *jar;        /* in the tool cache */
    const char *archive;    /* likewise; may be NULL */
    const char *module;     /* its files are in the job's folder */
    const char *algorithms; /* "MODULE:LINE,..." */
    bool with_libraries;
    int workers;
} JavaCheck;

/* Ends the command with the launcher and TLC's arguments, and readies the job's folder for them. */
bool java_add_check(GStrvBuilder *argv, Job *job, const JavaCheck *check, GError **error);

Stage java_stage(StageKind kind, char **argv);
/* As stage_run, for something that goes into the tool cache. */
bool java_build(Job *job, GStrvBuilder *argv, ProcessResult *result, GError **error);
/* The error for a jar that fails at what any working one does. Returns false. */
bool java_unusable(const Job *job, const ProcessResult *result, GError **error);
