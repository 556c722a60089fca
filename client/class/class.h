/* The students of a class and their files, whichever platform they came from. */
#pragma once

#include "class/unpacker.h"

typedef struct {
    char *id;        /* unique in the class, valid UTF-8, and usable as a file name */
    char *name;      /* for people; the roster's spelling where it has one */
    char *key;       /* "moodle:17", "canvas:42", "github:s001"; NULL for a plain folder */
    char *roster_id; /* the number, login or address on the roster; NULL if not on one */
    bool late;
    bool unsure;    /* has no work, but some in the class may be theirs */
    cJSON *members; /* of a team that the roster knows: "name", "key" and "roster_id" */
    gint64 uid;     /* of one who handed in to the daemon; otherwise -1 */
    Work *work;     /* never NULL; empty for a student who is only on the roster */
} Student;

typedef struct {
    GPtrArray *students; /* of Student, in natural order of id */
    GPtrArray *notes;    /* lines for the teacher: files of no student, roster mismatches */
    GHashTable *ids;     /* those taken */
} Class;

/* `path` is a folder or an archive. It is an error if no student is in it. */
Class *class_open(const char *path, const Intake *intake, GError **error);
void class_free(Class *class);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Class, class_free)

/* For a class that does not come from files, such as the hand-ins of an assignment. */
Class *class_new(void);
/* Adds a student with empty work, under an id made from `id` that no other student has. */
Student *class_add(Class *class, const char *id);
void class_sort(Class *class);

/* Frees the files, so that a class is never in memory both packed and unpacked. */
void student_drop_work(Student *student);
/* Sets the keys of a student that say who it is: see docs/marks.md. */
void student_describe(const Student *student, cJSON *object);
