/* Who is at the other end of a socket. The kernel says so, and only the gateway may name another.
 */
#pragma once

#include "caller.h"
#include "config.h"

bool identity_read_uid(int fd, Caller *caller);

/* These two may block on the user database. The first fills in the name and whether they are staff.
 */
void identity_look_up(int fd, const Config *config, Caller *caller);
/* The same for the name that the gateway gives. The uid is FIRST_WEB_UID if it has no account. */
bool identity_look_up_name(const char *name, const Config *config, Caller *caller, GError **error);

bool identity_is_gateway(const Config *config, const Caller *caller);
/* False, naming the group, if there is no such group. */
bool identity_check_group(const char *staff_group, GError **error);
