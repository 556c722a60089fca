/* Each target gives one input to one of our parsers, and to the code that trusts its result. It
 * aborts on a finding. An input is followed by an uncounted NUL. */
#pragma once

#include "spind/files.h"

typedef void FuzzTarget(GBytes *input);

FuzzTarget fuzz_formula, fuzz_task, fuzz_rubric, fuzz_frame;       /* tasks.c */
FuzzTarget fuzz_promela, fuzz_pan, fuzz_trail, fuzz_tla, fuzz_tlc; /* models.c */
FuzzTarget fuzz_generated;                                         /* generated.c */
FuzzTarget fuzz_class, fuzz_table, fuzz_result;                    /* client.c */
FuzzTarget fuzz_setting;                                           /* settings.c */
FuzzTarget fuzz_request;                                           /* web.c */

/* An input that stands for several texts has a NUL between them. "" for one that it lacks. */
const char *fuzz_part(GBytes *input, unsigned index);
/* Fills `files` with the parts, under these NULL-terminated names. */
Files *fuzz_files(GBytes *input, const char *const *names);
/* Finds the files that `path` needs, as the client does before it submits. */
void fuzz_gather(Files *files, const char *path);

/* libFuzzer's entry point. $FUZZ_TARGET names the target. */
int LLVMFuzzerTestOneInput(const guint8 *data, size_t size);
