/* Takes into a state what spin's replay lists of it. */
#pragma once

#include "checkers/promela/evidence/view.h"

/* `path` and `printed` are in spin's words, such as "pPml(1):sPml[2].fPml" and "3". A local belongs
 * to `pid`. Gives the value as the user should see it; NULL for a variable of our own. */
char *listed_variable(State *state, int pid, const char *path, const char *printed);
/* `content` is as "[A,3][B,1]", in the user's words. */
void listed_channel(State *state, int pid, const char *path, int id, const char *content);
/* Says which channel a step of `pid` has used. */
void listed_transfer(State *state, int pid, const PmlExpr *reference, int id);
