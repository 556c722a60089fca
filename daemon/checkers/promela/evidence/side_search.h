/* A brief search for a related property, whose answer explains a verdict and never decides one. */
#pragma once

#include "checkers/promela/subject.h"

typedef enum { SIDE_UNKNOWN, SIDE_HOLDS, SIDE_VIOLATED } SideAnswer;

/* It replaces the verifier in the job's folder, and fails only if the job must stop. */
bool side_search(Job *job, PmlModel *model, const Property *property, SideAnswer *answer,
                 GError **error);
