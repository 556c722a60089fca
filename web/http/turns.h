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

/* What may take much memory: a child process, or a whole run in this one. */
typedef enum { TURN_UPLOAD, TURN_READING, TURN_KINDS } TurnKind;

/* Waits until the user has few enough of that kind under way. */
void turns_begin(Visitor *visitor, TurnKind kind);
void turns_end(Visitor *visitor, TurnKind kind);
