/* What one search asks of a module.
 *
 * A module can answer several, if its claim is made of parts. That claim starts with one `goto` for
 * each part, which leads to a single statement and from there to a whole claim's statements. A
 * trail is then written as for a model that has only that claim, or none. */
#pragma once

#include <stdbool.h>

#define QUESTION_UNCLAIMED (-1)

typedef struct {
    int part; /* of the claim, from 1; 0 takes the module as it is; or QUESTION_UNCLAIMED */
    bool cycles, fair;
    bool safety; /* a deadlock, a bad index and the model's assertions count, beside any claim */
} Question;

/* As one word of a command line. */
char *question_write(Question question);
Question question_read(const char *text);
