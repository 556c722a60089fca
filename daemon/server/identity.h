/* Who is at the other end of a socket. The kernel says so; the client is never asked. */
#pragma once

#include "caller.h"

bool identity_read_uid(int fd, Caller *caller);
/* Fills in the name and whether they are staff. It may block on the user database. */
void identity_look_up(int fd, const char *staff_group, Caller *caller);
/* False, naming the group, if there is no such group. */
bool identity_check_group(const char *staff_group, GError **error);
