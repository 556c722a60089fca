/* What client and daemon agree on about gradings and assignments. */
#pragma once

/* With its name after it, the course that an assignment's gradings share. */
#define ASSIGNMENT_COURSE "assignment "

/* The empty entry of a task that only holds files: a hand-in's, or a rubric's. */
#define KEEP_ENTRY ".keep"

/* The name of the task that holds the rubric's files. */
#define RUBRIC_TASK "(rubric)"

/* In the public part of a rubric, the folder of the files that students start from. */
#define TEMPLATE_FOLDER ".templates/"

/* In the task of an answer, the folder of the teacher's models. No gathered file can lie there. */
#define REFERENCE_FOLDER ".reference/"

#define HANDIN_MOST_FILES 1000
#define HANDIN_MOST_MIB 8
