/* Below any wrapper folders, each name at the top is one of
 *     Moodle   NAME_N_assignsubmission_file[_]/...     NAME_N_assignsubmission_file_FILE
 *     Canvas   NAME[_LATE]_USER_FILEID_FILE            [LATE_]anon_ID_FILEID_FILE
 *     plain    NAME/...                                NAME.zip
 * Canvas's form is too like an ordinary file name to be trusted where plain students prevail. Its
 * NAME may end in digits and its FILE may start with some, so it can split in several ways. */
#include "class/layout.h"

#include "spind/course/names.h"
#include "spind/formats.h"

#include <string.h>

#define MOST_WRAPPERS 8
#define MOODLE_NAME "^(?<name>.*?)(?:_(?<key>\\d+))?_assignsubmission_[a-z]+(?:_|$)"
#define CANVAS_NAME                                                                                \
    "^(?:(?<late>LATE_)?(?<name>anon_(?<key>[[:alnum:]]+))|"                                       \
    "(?<name>.*?)(?<late>_LATE)?_(?<key>\\d+))_(?:\\d+_(?=.)|(?=(?:text|link)\\.html$))"
#define CANVAS_TAIL "\\G(?<late>_LATE)?_(?<key>\\d+)_(?:\\d+_(?=.)|(?=(?:text|link)\\.html$))"
#define CLASSROOM_FOLDER "-submissions"

struct Layout {
    GRegex *moodle, *canvas, *canvas_tail;
    GHashTable *wanted;      /* folded names */
    GHashTable *sure_owners; /* of Canvas files that split in only one way */
    GString *wrapper;        /* with its closing slash */
    bool is_canvas;
    char *clone_prefix; /* "lab1-" in GitHub Classroom's "lab1-submissions" */
};

/* What lies directly below the wrapper. */
typedef struct {
    guint folders, archives, tasks, moodle, canvas;
    char *folder; /* one of them */
} Survey;

static const char *below_wrapper(const Layout *layout, const char *path)
{
    if (!g_str_has_prefix(path, layout->wrapper->str) || names_is_litter(path))
        return NULL;
    path += layout->wrapper->len;
    size_t top = strcspn(path, "/");
    return strspn(path, ".") < top ? path : NULL;
}

static void count_top(const Layout *layout, const char *top, bool is_folder, Survey *survey)
{
    if (g_regex_match(layout->moodle, top, 0, NULL)) {
        survey->moodle++;
    } else if (is_folder) {
        survey->folders++;
        g_free(survey->folder);
        survey->folder = g_strdup(top);
    } else if (g_regex_match(layout->canvas, top, 0, NULL)) {
        survey->canvas++;
    } else {
        survey->archives += names_archive_extension(top) > 0;
        survey->tasks += format_of(top) != NULL;
    }
}

static Survey survey_top(const Layout *layout, const GPtrArray *paths)
{
    Survey survey = {0};
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < paths->len; i++) {
        const char *path = below_wrapper(layout, paths->pdata[i]);
        if (!path)
            continue;
        size_t length = strcspn(path, "/");
        char *top = g_strndup(path, length);
        if (g_hash_table_add(seen, top))
            count_top(layout, top, path[length] == '/', &survey);
    }
    return survey;
}

static bool has_lone_folder(const Survey *survey)
{
    return survey->folders == 1 && survey->archives + survey->moodle + survey->canvas == 0;
}

/* A lone folder is a wrapper or the only student. It is a wrapper if a class is in it; in an
 * archive, whose lone folder is usually the one that was packed, one student makes a class. */
static bool holds_class(const Survey *survey, bool packed)
{
    return survey->moodle + survey->canvas > 0 ||
           (survey->tasks == 0 && survey->folders + survey->archives >= (packed ? 1 : 2));
}

static void find_wrapper(Layout *layout, const GPtrArray *paths, bool archived)
{
    size_t wrapper = 0;
    for (int depth = 0; depth <= MOST_WRAPPERS; depth++) {
        Survey survey = survey_top(layout, paths);
        g_autofree char *folder = survey.folder;
        bool clones = g_str_has_suffix(layout->wrapper->str, CLASSROOM_FOLDER "/");
        if (depth == 0 || holds_class(&survey, clones || (archived && depth == 1))) {
            wrapper = layout->wrapper->len;
            layout->is_canvas = survey.canvas >= survey.moodle + survey.folders + survey.archives;
        }
        if (!has_lone_folder(&survey) || (depth > 0 && survey.tasks > 0))
            break;
        g_string_append_printf(layout->wrapper, "%s/", folder);
    }
    g_string_truncate(layout->wrapper, wrapper);
}

static void learn_canvas_owners(Layout *layout, const GPtrArray *paths);

Layout *layout_detect(const GPtrArray *paths, const char *const *wanted, const char *title,
                      bool archived)
{
    Layout *layout = g_new(Layout, 1);
    GRegexCompileFlags flags = G_REGEX_RAW | G_REGEX_DOTALL | G_REGEX_DUPNAMES;
    *layout = (Layout){g_regex_new(MOODLE_NAME, flags, 0, NULL),
                       g_regex_new(CANVAS_NAME, flags, 0, NULL),
                       g_regex_new(CANVAS_TAIL, flags, 0, NULL),
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                       .wrapper = g_string_new(NULL)};
    for (; wanted && *wanted; wanted++)
        g_hash_table_add(layout->wanted, names_fold(names_last_part(*wanted)));
    find_wrapper(layout, paths, archived);
    if (layout->is_canvas)
        learn_canvas_owners(layout, paths);
    g_autofree char *folder =
        layout->wrapper->len ? g_path_get_basename(layout->wrapper->str)
                             : g_strndup(title, strlen(title) - names_archive_extension(title));
    if (g_str_has_suffix(folder, CLASSROOM_FOLDER))
        layout->clone_prefix = g_strndup(folder, strlen(folder) - strlen(CLASSROOM_FOLDER) + 1);
    return layout;
}

void layout_free(Layout *layout)
{
    g_regex_unref(layout->moodle);
    g_regex_unref(layout->canvas);
    g_regex_unref(layout->canvas_tail);
    g_hash_table_unref(layout->wanted);
    g_hash_table_unref(layout->sure_owners);
    g_string_free(layout->wrapper, true);
    g_free(layout->clone_prefix);
    g_free(layout);
}

/* Returns the length of the platform's prefix in `top`, or 0 if it has none. */
static int place_by_platform(const GRegex *form, const char *platform, const char *top,
                             Place *place)
{
    g_autoptr(GMatchInfo) found = NULL;
    if (!g_regex_match(form, top, 0, &found))
        return 0;
    g_autofree char *key = g_match_info_fetch_named(found, "key");
    g_autofree char *late = g_match_info_fetch_named(found, "late");
    place->name = g_match_info_fetch_named(found, "name");
    place->key = g_strconcat(platform, ":", key, NULL);
    place->owner = g_strconcat(place->key, "/", place->name, NULL);
    place->late = late && *late;
    int end = 0;
    g_match_info_fetch_pos(found, 0, NULL, &end);
    return end;
}

static bool is_wanted(const Layout *layout, const char *file)
{
    g_autofree char *name = g_strdup(file);
    do {
        g_autofree char *folded = names_fold(name);
        if (g_hash_table_contains(layout->wanted, folded))
            return true;
    } while (names_strip_copy_mark(name));
    return false;
}

/* As place_by_platform, for a name that ends at `at`. */
static int split_at(const Layout *layout, const char *top, const char *at, Place *place)
{
    g_autoptr(GMatchInfo) found = NULL;
    if (!g_regex_match_full(layout->canvas_tail, top, -1, at - top, 0, &found, NULL))
        return 0;
    g_autofree char *key = g_match_info_fetch_named(found, "key");
    *place = (Place){.name = g_strndup(top, at - top),
                     .key = g_strconcat("canvas:", key, NULL),
                     .late = g_str_has_prefix(at, "_LATE")};
    place->owner = g_strconcat(place->key, "/", place->name, NULL);
    int end = 0;
    g_match_info_fetch_pos(found, 0, NULL, &end);
    return end;
}

/* Of several splits, the right one ends in an exercise's file, or has an owner who is known from
 * another file. If that does not tell, the number is of unsure meaning, and is dropped. */
static int place_by_canvas(const Layout *layout, const char *top, Place *place)
{
    int prefix = place_by_platform(layout->canvas, "canvas", top, place);
    if (!prefix || place->late || g_str_has_prefix(place->name, "anon_"))
        return prefix;
    int best = -1;
    bool tied = false;
    for (const char *at = top + strlen(place->name); at; at = strchr(at + 1, '_')) {
        g_auto(Place) other = {0};
        int end = split_at(layout, top, at, &other);
        int fit = end ? 2 * is_wanted(layout, top + end) +
                            g_hash_table_contains(layout->sure_owners, other.owner)
                      : -1;
        tied = fit == best || (tied && fit < best);
        if (fit > best) {
            place_clear(place);
            *place = other;
            other = (Place){0};
            best = fit;
            prefix = end;
        }
    }
    if (tied)
        g_clear_pointer(&place->key, g_free);
    return prefix;
}

static void learn_canvas_owners(Layout *layout, const GPtrArray *paths)
{
    for (guint i = 0; i < paths->len; i++) {
        const char *rest = below_wrapper(layout, paths->pdata[i]);
        g_autofree char *top = rest ? g_strndup(rest, strcspn(rest, "/")) : NULL;
        g_auto(Place) place = {0};
        if (top && place_by_canvas(layout, top, &place) && place.key)
            g_hash_table_add(layout->sure_owners, g_steal_pointer(&place.owner));
    }
}

static void place_by_name(const Layout *layout, const char *top, size_t length, Place *place)
{
    place->owner = g_strndup(top, length);
    size_t prefix = layout->clone_prefix ? strlen(layout->clone_prefix) : 0;
    bool is_clone = prefix && prefix < length && g_str_has_prefix(top, layout->clone_prefix);
    place->name = g_strdup(place->owner + (is_clone ? prefix : 0));
    place->key = is_clone ? g_strconcat("github:", place->name, NULL) : NULL;
}

bool layout_place(const Layout *layout, const char *path, Place *place)
{
    const char *rest = below_wrapper(layout, path);
    if (!rest)
        return false;
    size_t length = strcspn(rest, "/");
    g_autofree char *top = g_strndup(rest, length);
    bool is_folder = rest[length] == '/';
    size_t prefix = place_by_platform(layout->moodle, "moodle", top, place);
    if (!prefix && layout->is_canvas)
        prefix = place_by_canvas(layout, top, place);
    if (!prefix && !is_folder && !names_archive_extension(top))
        return false;
    if (!prefix)
        place_by_name(layout, top, length - (is_folder ? 0 : names_archive_extension(top)), place);
    place->flat = prefix > 0 && prefix < length;
    place->folder = is_folder ? layout->wrapper->len + length : 0;
    place->inner = is_folder && !place->flat ? rest + length + 1 : rest + prefix;
    return true;
}

void place_clear(Place *place)
{
    g_free(place->owner);
    g_free(place->name);
    g_free(place->key);
}
