/* Tells from the paths in a class's folder or archive which of them are whose. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct Layout Layout;

typedef struct {
    char *owner; /* equal for all paths of one student, and for no other */
    char *name;
    char *key;
    bool late;
    bool flat;         /* the platform has dropped the student's folders */
    const char *inner; /* the end of the path: where the file lies in the student's work */
    size_t folder;     /* the length of the student's own folder in the path; 0 if there is none */
} Place;

/* In `paths`, folders end in a slash. `wanted` (may be NULL) are the names of the exercises' files,
 * and `title` is the name of the class's folder or archive. */
Layout *layout_detect(const GPtrArray *paths, const char *const *wanted, const char *title,
                      bool archived);
void layout_free(Layout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Layout, layout_free)

/* False for a path that is no student's. */
bool layout_place(const Layout *layout, const char *path, Place *place);
void place_clear(Place *place);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Place, place_clear)
