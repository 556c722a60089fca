/* What client and daemon agree on about assignments. */
#pragma once

/* With its name after it, the course that an assignment's gradings share. */
#define ASSIGNMENT_COURSE "assignment "

/* The empty entry of a task that only holds files: a hand-in's, or a published rubric's. */
#define KEEP_ENTRY ".keep"
