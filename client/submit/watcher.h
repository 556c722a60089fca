/* Tells when the files of a run may have changed. It watches each folder that collecting tasks
 * looks into, rather than files: so it sees a save by renaming, and a file that was missing. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct Watcher Watcher;

/* Only one may exist at a time. Make it before collecting. */
Watcher *watcher_new(GError **error);
void watcher_free(Watcher *watcher);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Watcher, watcher_free)

/* Takes note of the files of these tasks (of Task), and says whether they call for a new run: they
 * differ from the last ones, or one of those was saved. */
bool watcher_take(Watcher *watcher, const GPtrArray *tasks);
/* Fails if a folder could not be watched. */
bool watcher_is_whole(const Watcher *watcher, GError **error);

/* It has input when something happened in a watched folder. */
int watcher_fd(const Watcher *watcher);
/* Takes that input, waits for a save under way to end, and says whether to collect again. */
bool watcher_read(Watcher *watcher);
