/* Keeps one user's calls from crowding out the others'. Any thread may use it. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct Turns Turns;
typedef struct Visitor Visitor;

Turns *turns_new(void);
void turns_free(Turns *turns);

/* NULL, with an error, if the user has too many calls under way. */
Visitor *turns_enter(Turns *turns, const char *user, GError **error);
void turns_leave(Visitor *visitor);

/* Waits until the user may have another child process. */
void turns_begin_child(Visitor *visitor);
void turns_end_child(Visitor *visitor);
