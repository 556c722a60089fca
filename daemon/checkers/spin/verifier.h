/* Builds SPIN's verifier in the job's folder: Promela becomes pan.c, and pan.c becomes ./pan. */
#pragma once

#include "worker/stage.h"

/* What spin takes the model to be called, and so what pan calls its trail. */
#define VERIFIER_MODEL "model.pml"
#define VERIFIER_TRAIL VERIFIER_MODEL ".trail"
#define VERIFIER_PROGRAM "./pan"
/* The artifact that holds each command and its output. */
#define VERIFIER_LOG "log.txt"

/* pan refuses `do :: skip :: break od` unless this test of its own is taken out of pan.t. */
#define VERIFIER_SELF_LOOP_TEST "strcmp(T0->tp, \"(1)\") == 0"

/* Has spin read preprocessed text, which may hold `# LINE "FILE"` marks. `flags` ends with NULL. */
char **verifier_spin_command(Job *job, const char *text, const char *const *flags, GError **error);
/* Runs that command. As stage_run, it leaves the exit status to the caller. */
bool verifier_run_spin(Job *job, Stage stage, const char *text, const char *const *flags,
                       ProcessResult *result, GError **error);

/* The generate stage. `flags` (such as -o2) may be NULL. If spin rejects the text, the error is
 * FAULT_SYNTAX and reads "FILE:LINE: cause"; on text that we wrote, make it FAULT_INTERNAL. */
bool verifier_generate(Job *job, const char *text, const char *const *flags, GError **error);

typedef enum { VERIFIER_QUICK, VERIFIER_OPTIMISED } VerifierTier;

/* The compile stage. `flags` (such as -DSAFETY) ends with NULL. Arithmetic wraps in either tier.
 * If the compiler rejects pan.c, the error is FAULT_SYNTAX with its first complaint. */
bool verifier_compile(Job *job, VerifierTier tier, const char *const *flags, GError **error);
/* The same for another source, which includes pan.c. */
bool verifier_compile_file(Job *job, VerifierTier tier, const char *const *flags,
                           const char *source, const char *product, GError **error);
char **verifier_compile_command(Job *job, VerifierTier tier, const char *const *flags,
                                const char *source, const char *product, GError **error);
