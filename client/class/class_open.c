/* A class is read twice: its paths alone tell who the students are, and then each file is read at
 * the cost of its owner's allowance. */
#include "class/class.h"
#include "class/layout.h"
#include "class/work_fill.h"
#include "spind/course/names.h"
#include "spind/fault.h"
#include "spind/text.h"
#include "submit/folder.h"

#include <string.h>

#define CLASS_BYTES (4096 * MIB)
#define CLASS_ENTRIES 1000000
#define WHOLE_CLASS                                                                                \
    ((Allowance){"a class", .most_bytes = CLASS_BYTES, .most_entries = CLASS_ENTRIES})

typedef struct {
    Class *class;
    const Intake *intake;
    Layout *layout;
    GHashTable *owners; /* Place's owner -> Student */
    Allowance held;     /* what all students' works have unpacked */
} Opening;

static void note_stray(Class *class, const char *path)
{
    if (!*path || g_str_has_suffix(path, "/") || names_is_litter(path))
        return;
    g_autofree char *name = text_excerpt(path, 200);
    g_ptr_array_add(class->notes, g_strdup_printf("%s belongs to no student", name));
}

/* Namesakes, and all students under blind marking, are told apart by the platform's number. That
 * keeps their ids the same from one download to the next. */
static void enrol(Opening *opening, const Place *place, bool has_namesake)
{
    g_autofree char *key = place->key ? g_utf8_make_valid(place->key, -1) : NULL;
    g_autofree char *id = key && (has_namesake || !*place->name)
                              ? g_strdup_printf("%s %s", place->name, strchr(key, ':') + 1)
                              : g_strdup(place->name);
    Student *student = class_add(opening->class, id);
    g_free(student->name);
    student->name = g_utf8_make_valid(place->name, -1);
    student->key = g_steal_pointer(&key);
    g_hash_table_insert(opening->owners, g_strdup(place->owner), student);
}

static void find_students(Opening *opening, const GPtrArray *paths)
{
    g_autoptr(GArray) firsts = g_array_new(false, false, sizeof(Place));
    g_array_set_clear_func(firsts, (GDestroyNotify)place_clear);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) by_name = names_index_new();
    for (guint i = 0; i < paths->len; i++) {
        Place place = {0};
        if (!layout_place(opening->layout, paths->pdata[i], &place)) {
            note_stray(opening->class, paths->pdata[i]);
        } else if (g_hash_table_contains(seen, place.owner)) {
            place_clear(&place);
        } else {
            g_hash_table_add(seen, place.owner);
            names_index_add(by_name, g_strdup(place.name), place.owner);
            g_array_append_val(firsts, place);
        }
    }
    for (guint i = 0; i < firsts->len; i++) {
        const Place *place = &g_array_index(firsts, Place, i);
        enrol(opening, place, ((GPtrArray *)g_hash_table_lookup(by_name, place->name))->len > 1);
    }
}

/* A link outside a student's own folder could lead to anyone's work, so none is followed. */
static void add_from_disk(Work *work, const Intake *intake, const char *root, const char *path,
                          const Place *place)
{
    g_autofree char *top = g_strndup(path, place->folder ? place->folder : strlen(path));
    g_autofree char *whole = g_build_filename(root, top, NULL);
    const char *below = place->folder ? path + place->folder + 1 : "";
    if (!*below && g_file_test(whole, G_FILE_TEST_IS_SYMLINK)) {
        g_autoptr(GError) error = NULL;
        fault(&error, FAULT_INPUT, "this is a link, and links are not followed");
        if (place->folder || names_archive_extension(path))
            work_note_trouble(work, top, error);
        else
            work_put(work, place->inner, (WorkFile){.error = g_steal_pointer(&error)});
    } else if (place->folder) {
        if (!*below)
            work_mount(work, place->inner, whole);
        work_add_from_disk(work, intake, place->inner, whole, below);
    } else {
        work_add_from_disk(work, intake, place->inner, root, path);
    }
}

/* The file comes from `unpacker` or, without one, from the folder `root`. */
static bool hand_out(Opening *opening, const char *path, const char *root, Unpacker *unpacker,
                     GError **error)
{
    g_auto(Place) place = {0};
    if (!layout_place(opening->layout, path, &place))
        return true;
    Student *student = g_hash_table_lookup(opening->owners, place.owner);
    if (!student)
        return fault(error, FAULT_INPUT, "the archive changed while it was read");
    Work *work = student->work;
    gint64 before = work->allowance.bytes;
    student->late |= place.late;
    work->flat |= place.flat;
    if (unpacker)
        work_add_entry(work, opening->intake, place.inner, unpacker);
    else
        add_from_disk(work, opening->intake, root, path, &place);
    return allowance_spend(&opening->held, work->allowance.bytes - before, 0, error);
}

static bool read_folder(Opening *opening, const char *root, GError **error)
{
    g_autoptr(GPtrArray) paths = work_list_disk(root);
    opening->layout = layout_detect(paths, opening->intake->wanted, names_last_part(root), false);
    find_students(opening, paths);
    for (guint i = 0; i < paths->len; i++)
        if (!hand_out(opening, paths->pdata[i], root, NULL, error))
            return false;
    return true;
}

static bool read_archive(Opening *opening, const char *file, GError **error)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    Allowance listed = WHOLE_CLASS, passed = WHOLE_CLASS;
    g_autoptr(Unpacker) names = unpacker_of_file(file, opening->intake, &listed, error);
    for (const char *path; names && (path = unpacker_next(names, error));)
        g_ptr_array_add(paths, g_strdup(path));
    if (*error)
        return false;
    opening->layout = layout_detect(paths, opening->intake->wanted, names_last_part(file), true);
    find_students(opening, paths);
    g_autoptr(Unpacker) contents = unpacker_of_file(file, opening->intake, &passed, error);
    for (const char *path; contents && (path = unpacker_next(contents, error));)
        if (!hand_out(opening, path, NULL, contents, error))
            return false;
    return !*error;
}

Class *class_open(const char *path, const Intake *intake, GError **error)
{
    g_autofree char *real = intake_check(intake, error) ? folder_open(path, error) : NULL;
    if (!real)
        return NULL;
    g_autoptr(Class) class = class_new();
    g_autoptr(GHashTable) owners = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Opening opening = {class, intake, .owners = owners, .held = WHOLE_CLASS};
    GError *failure = NULL;
    bool read = g_file_test(real, G_FILE_TEST_IS_DIR) ? read_folder(&opening, real, &failure)
                                                      : read_archive(&opening, real, &failure);
    g_clear_pointer(&opening.layout, layout_free);
    if (read && class->students->len == 0)
        fault(&failure, FAULT_INPUT,
              "no student was found; a class is one folder or archive for each student, or a "
              "download from Moodle or Canvas");
    if (failure) {
        g_propagate_prefixed_error(error, failure, "%s: ", path);
        return NULL;
    }
    class_sort(class);
    return g_steal_pointer(&class);
}
