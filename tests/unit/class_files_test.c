#include "class/unpacker.h"
#include "class/work_fill.h"
#include "class_samples.h"
#include "spind/course/match.h"
#include "spind/fault.h"

#include <locale.h>
#include <string.h>

#define WANTED(...) ((const char *[]){__VA_ARGS__, NULL})
#define RENAMED_B "one_s_101_9002_b-0f8fad5b-d9cb-469f-a165-70867728950e.json"

/* For each exercise the text of its file, or its problem. */
static void describe_work(GString *out, Work *work, const char *const *wanted)
{
    g_autoptr(GPtrArray) matches = match_work(work, wanted);
    for (guint i = 0; i < matches->len; i++) {
        const Match *match = matches->pdata[i];
        g_assert_true(!match->path != !match->cause);
        g_autoptr(GBytes) content = match->path ? work_read(work, match->path, NULL) : NULL;
        g_string_append_printf(out, "%s%s", i ? "," : "",
                               content ? (const char *)g_bytes_get_data(content, NULL)
                                       : match_problem(match));
    }
}

static void assert_class(const char *name, Files *files, const char *expected)
{
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Class) class = sample_class(scratch, name, files);
    g_autoptr(GString) out = g_string_new(NULL);
    for (guint i = 0; i < class->students->len; i++) {
        const Student *student = class->students->pdata[i];
        g_string_append_printf(out, "%s%s%s%s%s=", i ? "; " : "", student->id,
                               student->key ? "@" : "", student->key ? student->key : "",
                               student->late ? " late" : "");
        describe_work(out, student->work, WANTED("a.json", "b.json"));
    }
    g_assert_cmpstr(out->str, ==, expected);
}

/* A class reads the same as a folder, a zip and a tar, and inside a wrapper. Takes `files`. */
static void assert_in_every_form(Files *files, const char *expected)
{
    g_autoptr(Files) wrapped = SAMPLE("__MACOSX/week 3/._a.json", "twin", "readme.txt", "");
    files_each (file, files) {
        g_autofree char *path = g_strconcat("week 3/", file_path(file), NULL);
        files_put(wrapped, path, file_content(file));
    }
    for (const char *const *name = WANTED("class", "class.zip", "class.tar.gz"); *name; name++) {
        assert_class(*name, files, expected);
        assert_class(*name, wrapped, expected);
    }
    g_tree_unref(files);
}

static void assert_work(Files *files, const char *const *wanted, const char *expected)
{
    g_autoptr(Scratch) scratch = scratch_new();
    g_autofree char *folder = sample_write(scratch, files, "");
    g_autoptr(Work) work = work_open(WANTED(folder), &(Intake){0}, NULL);
    g_autoptr(GString) out = g_string_new(NULL);
    describe_work(out, work, wanted);
    g_assert_cmpstr(out->str, ==, expected);
    g_tree_unref(files);
}

static void test_student_folders(void)
{
    Files *files = SAMPLE("s1/a.json", "1", "s1/b.json", "2", "s1/notes.txt", "", "s10/", "",
                          "s2/lab/A.JSON", "3", "s2/__MACOSX/lab/._a.json", "twin",
                          "s2/.git/b.json", "old", "marks_2026_01_final.csv", "");
    Files *inner = SAMPLE("b.json", "5");
    sample_put_archive(inner, "more.tar.gz", SAMPLE("./deep/a.json", "4"));
    sample_put_archive(files, "s3.zip", inner);
    sample_put_archive(files, "s4/work.7z", SAMPLE("a.json", "6"));
    assert_in_every_form(files, "s1=1,2; s2=3,missing; s3=4,5; s4=6,missing; s10=missing,missing");
}

static void test_lone_student(void)
{
    g_autoptr(Files) direct = SAMPLE("s1/a.json", "1", "s1/x/b.json", "2", "s1/y/c.json", "");
    assert_class("class", direct, "s1=1,2");
    assert_class("class.zip", direct, "s1=1,2");
    g_autoptr(Files) nested = SAMPLE("s1/lab/a.json", "1");
    assert_class("class", nested, "s1=1,missing");
}

static void test_moodle(void)
{
    Files *files = SAMPLE("Студент Один_11_assignsubmission_file/a.json", "1",
                          "Студент Один_11_assignsubmission_onlinetext/onlinetext.html", "",
                          "S Two_12_assignsubmission_file_/lab/a.json", "2",
                          "S Two_13_assignsubmission_file_b.json", "3",
                          "Team_1_4_assignsubmission_onlinetext_onlinetext.html", "");
    sample_put_archive(files, "S Two_13_assignsubmission_file_lab.zip", SAMPLE("a.json", "4"));
    assert_in_every_form(files, "S Two 12@moodle:12=2,missing; S Two 13@moodle:13=4,3; "
                                "Team_1@moodle:4=missing,missing; "
                                "Студент Один@moodle:11=1,missing");
}

static void test_canvas(void)
{
    Files *files =
        SAMPLE("one_s_101_9001_a-1.json", "1", RENAMED_B, "2", "two_LATE_102_9003_a.json", "3",
               "two_LATE_102_9004_a.json", "4", "LATE_anon_x7Qp2_9005_b.json", "5",
               "anon_12345_9006_a.json", "6", "three_103_text.html", "");
    sample_put_archive(files, "two_LATE_102_9007_lab-2.zip", SAMPLE("b.json", "7"));
    assert_in_every_form(files,
                         "anon_12345@canvas:12345=6,missing; "
                         "anon_x7Qp2@canvas:x7Qp2 late=missing,5; one_s@canvas:101=1,2; "
                         "three@canvas:103=missing,missing; two@canvas:102 late=ambiguous,7");
}

static void test_classroom(void)
{
    g_autoptr(Files) clones = SAMPLE("lab-1-s-x/a.json", "1", "lab-1-s2/src/b.json", "2");
    assert_class("lab-1-submissions", clones, "s-x@github:s-x=1,missing; s2@github:s2=missing,2");
    g_autoptr(Files) above = SAMPLE("lab-submissions/lab-s1/a.json", "1");
    assert_class("class", above, "s1@github:s1=1,missing");
}

static void test_links_stay_inside(void)
{
    assert_in_every_form(SAMPLE("s1/a.json", "1", "s1/b.json", "-> a.json", "s2/a.json",
                                "-> ../s1/a.json", "s2/b.json", "-> b.json"),
                         "s1=1,1; s2=invalid,invalid");
    assert_in_every_form(SAMPLE("one_1_8_a.json", "1", "two_2_9_a.json", "-> one_1_8_a.json"),
                         "one@canvas:1=1,missing; two@canvas:2=invalid,missing");
}

static void test_paths_stay_inside(void)
{
    g_autoptr(Files) linked = SAMPLE("s1/a.json", "1", "s2", "-> s1", "s3/lab", "-> ../s1");
    assert_class("class", linked, "s1=1,missing; s2=invalid,invalid; s3=missing,missing");
    g_autoptr(Files) hard =
        SAMPLE("s1/a.json", "1", "s1/b.json", "=> s1/a.json", "s2/a.json", "=> s1/a.json");
    assert_class("class.tar", hard, "s1=1,1; s2=invalid,missing");
    g_autoptr(Files) climbing =
        SAMPLE("s1/a.json", "1", "s2/../s1/b.json", "planted", "../s1/b.json", "planted");
    sample_put_archive(climbing, "s3/lab.zip", SAMPLE("a.json", "3", "../../s1/b.json", "planted"));
    assert_class("class.zip", climbing, "s1=1,missing; s2=invalid,invalid; s3=3,invalid");
}

static void test_needed_files(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Files) files = SAMPLE("one_1_7_Lock-2.pml", "model", "one_1_8_x-1.h", "1",
                                    "one_1_9_x-2.h", "2", "two_2_6_other.pml", "theirs");
    g_autoptr(Class) class = sample_class(scratch, "class.zip", files);
    Work *work = ((Student *)class->students->pdata[0])->work;
    g_autoptr(GBytes) model = work_read(work, "src/lock.pml", NULL);
    g_assert_cmpstr(g_bytes_get_data(model, NULL), ==, "model");
    g_autoptr(GError) error = NULL;
    g_assert_null(work_read(work, "other.pml", &error));
    g_assert_null(work_read(work, "two_2_6_other.pml", &error));
    g_assert_null(work_read(work, "x.h", &error));
    g_assert_cmpstr(error->message, ==, "this could be x-1.h or x-2.h, which differ");
}

static void put_filler(Files *files, const char *path, size_t size, char byte)
{
    g_autoptr(GBytes) content = g_bytes_new_take(g_strnfill(size, byte), size);
    files_put(files, path, content);
}

static void test_limits_cost_little(void)
{
    g_autoptr(Files) files = SAMPLE("s1/a.json", "1", "s2/a.json", "2", "s3/a.json", "3",
                                    "s4/a.json", "4", "s4/lab.zip", "not a zip");
    Files *bomb = SAMPLE("b.json", "unreached");
    for (const char *const *name = WANTED("1.txt", "2.txt", "3.txt"); *name; name++)
        put_filler(bomb, *name, 22 * MIB, ' ');
    sample_put_archive(files, "s1/bomb.zip", bomb);
    put_filler(files, "s2/b.json", UNPACKER_FILE_LIMIT + 1, ' ');
    Files *doll = SAMPLE("b.json", "too deep");
    for (int depth = 0; depth < 4; depth++) {
        Files *outer = files_new();
        sample_put_archive(outer, "doll.zip", doll);
        doll = outer;
    }
    sample_put_archive(files, "s3/doll.zip", doll);
    assert_class("class.zip", files,
                 "s1=1,undecided; s2=2,undecided; s3=3,undecided; s4=4,invalid");
}

static void test_skipped_bytes_and_entries_count(void)
{
    Files *files = SAMPLE("a.json", "1"), *zeros = SAMPLE("b.json", "unreached");
    put_filler(zeros, "0.bin", 65 * MIB, '\0');
    sample_put_archive(files, "zeros.tar.gz", zeros);
    assert_work(files, WANTED("a.json", "b.json"), "1,undecided");

    Files *crowd = SAMPLE("b.json", "unreached");
    for (int i = 0; i < 20000; i++) {
        g_autofree char *name = g_strdup_printf("%d", i);
        files_put_text(crowd, name, "");
    }
    sample_put_archive(files = files_new(), "crowd.tar", crowd);
    assert_work(files, WANTED("b.json"), "undecided");
}

static void test_damaged_entry_spares_the_rest(void)
{
    g_autoptr(Files) packed = files_new();
    sample_put_archive(packed, "lab.zip", SAMPLE("a.json", "first of two", "b.json", "2"));
    size_t size;
    const guchar *zip = g_bytes_get_data(files_get(packed, "lab.zip"), &size);
    size_t data = 30 + zip[26] + zip[28]; /* past the first header, its name and its extras */
    for (size_t hit = data; hit < data + 12; hit++) {
        guchar *copy = g_memdup2(zip, size);
        copy[hit] ^= 0xFF;
        g_autoptr(GBytes) damaged = g_bytes_new_take(copy, size);
        Files *files = files_new();
        files_put(files, "lab.zip", damaged);
        assert_work(files, WANTED("a.json", "b.json"), "invalid,2");
    }
    g_autoptr(GBytes) cut = g_bytes_new(zip, size / 2);
    Files *files = files_new();
    files_put(files, "lab.zip", cut);
    assert_work(files, WANTED("b.json"), "invalid");
}

static void test_spellings(void)
{
    const char *const *spellings =
        WANTED("3.1 Né_a.json", "3.1_né_a.JSON", "3.1\u00A0ne\u0301 a.json", "3.1 – né-a .json",
               "x/3.1 né_a (2).json", "3.1 né_a(1)-1.json", "3.1 né_a.json.json");
    for (; *spellings; spellings++)
        assert_work(SAMPLE(*spellings, "1"), WANTED("3.1 né_a.json"), "1");
    const char *const *others = WANTED("3.1.json", "né_a.json", "31 né_a.json", "3.1 né_a_1.json",
                                       "3.1 né_a.json.txt", "3.1 ne_a.json", "._3.1 né_a.json");
    for (; *others; others++)
        assert_work(SAMPLE(*others, "1"), WANTED("3.1 né_a.json"), "missing");
}

static void test_never_a_guess(void)
{
    assert_work(SAMPLE("a.json", "1", "old/a.json", "2"), WANTED("a.json"), "ambiguous");
    assert_work(SAMPLE("a.json", "1", "A-1.json", "2"), WANTED("a.json"), "ambiguous");
    assert_work(SAMPLE("a.json", "1", "old/a.json", "1"), WANTED("a.json", "a.json"), "1,1");
    assert_work(SAMPLE("a-1.json", "1"), WANTED("a.json", "a-1.json"), "missing,1");
    assert_work(SAMPLE("a.json", "1", "A.json", "2"), WANTED("A.json", "a.json"), "2,1");
    assert_work(SAMPLE("w/p/a.json", "1", "w/Q/a.json", "2"), WANTED("p/a.json", "q/a.json"),
                "1,2");
    assert_work(SAMPLE("a.json", "1"), WANTED("p/a.json", "q/a.json"), "ambiguous,ambiguous");
    assert_work(SAMPLE("a.json", "1"), WANTED("p/a.json"), "1");
    const char *task = "{\"model\": \"m.pml\"}";
    assert_work(SAMPLE("p/a.json", task, "p/m.pml", "1", "q/a.json", task, "q/m.pml", "2"),
                WANTED("a.json"), "ambiguous");
}

static void test_causes(void)
{
    g_autoptr(Files) files = SAMPLE("a.json", "1", "old/a.json", "2", "b.txt", "");
    g_autoptr(Work) work = work_of_files(files);
    g_autoptr(GPtrArray) matches = match_work(work, WANTED("a.json", "b.json"));
    g_assert_cmpstr(((Match *)matches->pdata[0])->cause, ==,
                    "different files could be a.json: a.json, old/a.json");
    g_assert_cmpstr(((Match *)matches->pdata[1])->cause, ==,
                    "no file is named b.json; not used: b.txt");
}

static void test_hand_in(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Files) files = SAMPLE("p/a.json", "1", "p/b.json", "2", "p/x.h", "3");
    sample_put_archive(files, "q/lab.zip", SAMPLE("c.json", "4"));
    g_autofree char *file = sample_write(scratch, files, "p/a.json");
    g_autofree char *folder = g_build_filename(scratch, "q", NULL);
    g_autoptr(Work) both = work_open(WANTED(file, folder), &(Intake){0}, NULL);
    g_autoptr(GString) out = g_string_new(NULL);
    describe_work(out, both, WANTED("a.json", "b.json", "c.json"));
    g_assert_cmpstr(out->str, ==, "1,missing,4");

    g_autoptr(Work) alone = work_open(WANTED(file), &(Intake){0}, NULL);
    g_autoptr(GBytes) beside = work_read(alone, "x.h", NULL);
    g_assert_cmpstr(g_bytes_get_data(beside, NULL), ==, "3");
}

static void test_no_class(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Files) files = SAMPLE("flat/a.json", "1", "broken.zip", "PK");
    g_free(sample_write(scratch, files, ""));
    for (const char *const *name = WANTED("flat", "broken.zip", "absent"); *name; name++) {
        g_autofree char *path = g_build_filename(scratch, *name, NULL);
        g_autoptr(GError) error = NULL;
        g_assert_null(class_open(path, &(Intake){0}, &error));
        g_assert_error(error, FAULT, FAULT_INPUT);
        g_assert_true(g_str_has_prefix(error->message, path));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    setlocale(LC_CTYPE, "C.UTF-8");
    g_test_add_func("/class/student-folders", test_student_folders);
    g_test_add_func("/class/lone-student", test_lone_student);
    g_test_add_func("/class/moodle", test_moodle);
    g_test_add_func("/class/canvas", test_canvas);
    g_test_add_func("/class/classroom", test_classroom);
    g_test_add_func("/class/none", test_no_class);
    g_test_add_func("/work/links-stay-inside", test_links_stay_inside);
    g_test_add_func("/work/paths-stay-inside", test_paths_stay_inside);
    g_test_add_func("/work/needed-files", test_needed_files);
    g_test_add_func("/work/limits-cost-little", test_limits_cost_little);
    g_test_add_func("/work/skipped-bytes-and-entries-count", test_skipped_bytes_and_entries_count);
    g_test_add_func("/work/damaged-entry", test_damaged_entry_spares_the_rest);
    g_test_add_func("/work/hand-in", test_hand_in);
    g_test_add_func("/match/spellings", test_spellings);
    g_test_add_func("/match/never-a-guess", test_never_a_guess);
    g_test_add_func("/match/causes", test_causes);
    return g_test_run();
}
