/* The notes that several tests of one task repeat, which are worth reading once: warnings about the
 * model, and whatever only passes say. What explains a failure stays with that failure. */
#pragma once

#include "spind/json.h"
#include "terminal.h"

typedef struct SharedNotes SharedNotes;

/* Of the results from `first` to before `end`, to which it refers. */
SharedNotes *shared_notes_find(const cJSON *first, const cJSON *end);
void shared_notes_free(SharedNotes *shared);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SharedNotes, shared_notes_free)

/* `shared` may be NULL. */
bool shared_notes_include(const SharedNotes *shared, const char *note);
bool shared_notes_exist(const SharedNotes *shared);
/* A note that some of the tests lack comes after the names of those that have it. */
void shared_notes_text(Page *page, const SharedNotes *shared, const char *indent);
