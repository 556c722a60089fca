#include "class/class.h"

#include "spind/text.h"
#include "submit/folder.h"

#include <string.h>

/* At four bytes each, this leaves room in a file name for a number and an extension. */
#define MOST_ID_CHARACTERS 56

static void student_free(void *data)
{
    Student *student = data;
    work_free(student->work);
    g_free(student->id);
    g_free(student->name);
    g_free(student->key);
    g_free(student->roster_id);
    cJSON_Delete(student->members);
    g_free(student);
}

Class *class_new(void)
{
    Class *class = g_new(Class, 1);
    *class =
        (Class){g_ptr_array_new_with_free_func(student_free),
                g_ptr_array_new_with_free_func(g_free), g_hash_table_new(g_str_hash, g_str_equal)};
    return class;
}

void class_free(Class *class)
{
    g_hash_table_unref(class->ids);
    g_ptr_array_unref(class->students);
    g_ptr_array_unref(class->notes);
    g_free(class);
}

static char *free_id(const Class *class, const char *wish)
{
    g_autofree char *printable = text_printable(wish, false);
    g_autofree char *composed = g_utf8_normalize(printable, -1, G_NORMALIZE_NFC);
    g_autofree char *stem = g_strdelimit(text_excerpt(composed, MOST_ID_CHARACTERS), "/\\", '_');
    char *id = path_is_plain(stem) ? g_strdup(stem) : g_strconcat("_", stem, NULL);
    for (guint number = class->students->len + 1; g_hash_table_contains(class->ids, id); number++) {
        g_free(id);
        id = g_strdup_printf("%s (%u)", stem, number);
    }
    return id;
}

Student *class_add(Class *class, const char *id)
{
    Student *student = g_new(Student, 1);
    *student = (Student){free_id(class, id), g_utf8_make_valid(id, -1), .uid = -1,
                         .work = work_new(folder_read)};
    g_hash_table_add(class->ids, student->id);
    g_ptr_array_add(class->students, student);
    return student;
}

static int compare_students(const void *a, const void *b)
{
    return strverscmp((*(Student *const *)a)->id, (*(Student *const *)b)->id);
}

void class_sort(Class *class)
{
    g_ptr_array_sort(class->students, compare_students);
}

void student_drop_work(Student *student)
{
    work_free(student->work);
    student->work = work_new(folder_read);
}

void student_describe(const Student *student, cJSON *object)
{
    json_set_text(object, "student", student->id);
    json_set_text(object, "name", student->name);
    json_set_text(object, "key", student->key);
    json_set_text(object, "roster_id", student->roster_id);
    json_set_flag(object, "late", student->late);
    if (student->unsure)
        json_set_flag(object, "unsure", true);
    if (student->members)
        json_set_copy(object, "members", student->members);
    if (student->uid >= 0)
        json_set_number(object, "uid", student->uid);
}
