/* What spinctl reads itself: classes, rosters, mark sheets and exported results. */
#include "targets.h"

#include "class/roster.h"
#include "class/sheet.h"
#include "class_samples.h"
#include "report/evidence/steps.h"
#include "report/run_text.h"
#include "report/text/stepper.h"
#include "spind/course/match.h"
#include "spind/json_file.h"
#include "spind/text.h"

#include <string.h>

#define GRADES                                                                                     \
    "{\"students\": [{\"student\": \"s001\", \"key\": \"moodle:1\", \"score\": 1, \"max\": 3,"     \
    " \"feedback\": \"a;\\\"b\\n\"}, {\"student\": \"s002\", \"key\": \"canvas:2\", \"score\": "   \
    "2, \"max\": 3}]}"

static void match_student(const Student *student)
{
    g_assert_true(g_utf8_validate(student->id, -1, NULL));
    g_assert_true(path_is_plain(student->id) && !strchr(student->id, '/'));
    g_autoptr(GPtrArray) matches =
        match_work(student->work, WORDS("door.json", "lock.pml", "2/lock.pml"));
    for (guint i = 0; i < matches->len; i++) {
        const Match *match = matches->pdata[i];
        g_assert_true(!match->path != !match->cause);
        if (match->path)
            bundle_free(bundle_gather(match->path, work_read, student->work));
    }
}

/* Each line is the name of an entry in a zip, and after a tab its text or "-> LINK". */
void fuzz_class(GBytes *input)
{
    g_auto(GStrv) lines = g_strsplit(fuzz_part(input, 0), "\n", -1);
    Files *entries = files_new();
    for (char **line = lines; *line; line++) {
        char *text = *line, *name = strsep(&text, "\t");
        if (*name && strlen(name) <= G_MAXUINT16) /* or no zip can hold it */
            files_put_text(entries, name, text ? text : "");
    }
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Files) files = files_new();
    sample_put_archive(files, "class.zip", entries);
    g_autofree char *path = sample_write(scratch, files, "class.zip");
    g_autoptr(Class) class = class_open(path, &(Intake){0}, NULL);
    for (guint i = 0; class && i < class->students->len; i++)
        match_student(class->students->pdata[i]);
}

void fuzz_table(GBytes *input)
{
    g_autoptr(Scratch) scratch = scratch_new();
    g_autofree char *path = g_build_filename(scratch, "table.csv", NULL);
    g_assert_true(file_write(path, input, NULL));
    g_autoptr(Class) class = class_new();
    class_add(class, "s001");
    class_add(class, "Student 2")->key = g_strdup("moodle:2");
    roster_apply(path, class, NULL);
    g_assert_cmpuint(class->students->len, >=, 2);

    g_autoptr(Sheet) sheet = sheet_open(path, NULL, NULL);
    g_autoptr(cJSON) grades = cJSON_Parse(GRADES);
    if (sheet)
        g_string_free(sheet_fill(sheet, grades, class->notes), true);
}

void fuzz_result(GBytes *input)
{
    g_autoptr(cJSON) result = json_file_parse(input, "result.json", NULL);
    const cJSON *evidence = json_get(result, "evidence");
    if (!json_text(result, "task") || !json_text(result, "status") ||
        !json_text(result, "detail") || !stepper_can_show(evidence))
        return;
    g_auto(Page) page = page_for_file();
    run_text_detailed(&page, result, true);
    g_assert_null(strchr(page.text->str, '\033'));
    g_autoptr(Steps) steps = steps_read(evidence);
    if (steps)
        g_ptr_array_unref(
            steps_state(steps, steps_find(steps, steps_number(steps, steps->count - 1))));
}
