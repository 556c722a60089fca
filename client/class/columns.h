/* What the columns of a roster or a sheet mean, by their titles. */
#pragma once

#include "class/table.h"

/* The labels come first, in the order in which one is chosen as the roster's id. */
typedef enum { NUMBER, LOGIN, GITHUB, EMAIL, FULL, GIVEN, FAMILY, GROUP, ROLES } Role;
#define LABEL_ROLES FULL

/* ROLES for a title that is not known. */
Role columns_role_of(const char *title);
/* The first with the role or, in any letter case, the title; -1 if there is none. */
int columns_with_role(const Row *header, Role role);
int columns_titled(const Row *header, const char *title);
