/* Has the tests of one model share their work.
 *
 * A group's check has the "model" and "defines" of its tests, and in "group" the rest of each one's
 * check. Each test takes a brief search of one verifier. Of those that need more, the ones that
 * each state decides alone form a group again, which is explored "as_one". */
#pragma once

#include "checkers/promela/together/survey.h"

/* The tests that share the first one's model, while their task is being opened. */
typedef struct Group Group;

/* `lone` is the bare model, or NULL. */
Group *group_new(Job *job, Plan *plan, PmlModel *lone);
void group_free(Group *group);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Group, group_free)
/* It has been asked the tests' questions, and must be run briefly before the next call. */
Survey *group_survey(const Group *group);
/* Decides the tests that are quickly decided, and groups all others of the plan. */
void group_settle(Group *group);

/* As Checker.check_group. */
bool group_check(Job *job, Plan *plan, GError **error);
