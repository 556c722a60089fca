/* Pairs the rows of a roster or a sheet with the students who handed in. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct Person {
    char *name;
    char *key;         /* as in Student, or NULL */
    GPtrArray *labels; /* numbers, logins and addresses */
    GPtrArray *groups; /* of a row: the names that its group may have */
    void *data;        /* the caller's */

    struct Person *partner;
    bool doubtful;    /* it has no partner because several would fit */
    bool is_team;     /* it is the partner of each row of its group */
    bool may_be_team; /* a platform's number leads to a row of another name */
} Person;

GPtrArray *people_new(void);
/* Texts are copied. */
Person *people_add(GPtrArray *people, const char *name, const char *key, void *data);
/* Ignores NULL and "". */
void person_add_label(Person *person, const char *label);
void person_add_group(Person *person, const char *group);

/* A student with the name of a group is that team. The others get their partners by key, else by
 * label, else by name in any letter case and with the surname first or last. A pair is made only if
 * neither side has another who fits as well. A Moodle number may be a group's, so it counts only if
 * the name agrees. With `strict_keys`, two who have different keys of one platform are different
 * people. */
void people_pair(GPtrArray *rows, GPtrArray *students, bool strict_keys);

/* The letters and digits of a text, folded, with a space between words. */
char *people_words(const char *text);
/* The same without the spaces. Both platforms drop signs from a group's name, and Canvas these too.
 */
char *people_squash(const char *text);
/* "moodle:17" for "Participant 17" in any language; NULL for any other text. */
char *people_moodle_key(const char *identifier);
