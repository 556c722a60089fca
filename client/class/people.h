/* Pairs the rows of a roster or a sheet with the students who handed in. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct Person {
    char *name;
    char *key;         /* as in Student, or NULL */
    GPtrArray *labels; /* numbers, logins and addresses */
    void *data;        /* the caller's */

    struct Person *partner;
    bool doubtful; /* it has no partner because several would fit */
} Person;

GPtrArray *people_new(void);
/* Texts are copied. */
Person *people_add(GPtrArray *people, const char *name, const char *key, void *data);
/* Ignores NULL and "". */
void person_add_label(Person *person, const char *label);

/* Sets the partners by key, else by label, else by name in any letter case and with the surname
 * first or last. A pair is made only if neither side has another who fits as well. With
 * `strict_keys`, two who have different keys of one platform are different people. */
void people_pair(GPtrArray *rows, GPtrArray *students, bool strict_keys);

/* The letters and digits of a text, folded, with a space between words. */
char *people_words(const char *text);
/* "moodle:17" for "Participant 17" in any language; NULL for any other text. */
char *people_moodle_key(const char *identifier);
