#include "grading/output.h"

#include "class/marks_csv.h"
#include "gradebook/gradebook.h"
#include "grading/class_files.h"
#include "grading/class_text.h"

#include <errno.h>

bool output_prepare(Output *output, GError **error)
{
    return !output->sheet_path ||
           (output->sheet = sheet_open(output->sheet_path, output->column, error));
}

void output_clear(Output *output)
{
    g_free(output->csv);
    g_free(output->feedback);
    g_free(output->sheet_path);
    g_free(output->column);
    g_clear_pointer(&output->sheet, sheet_free);
}

static bool write_text(const char *path, const GString *text, GError **error)
{
    g_autoptr(GBytes) content = g_bytes_new_static(text->str, text->len);
    return file_write(path, content, error);
}

static bool write_csv(const char *path, const cJSON *book, GError **error)
{
    g_autoptr(GString) text = marks_csv(book);
    return write_text(path, text, error);
}

static bool write_folder(void *root, G_GNUC_UNUSED const char *below, Files *files, GError **error)
{
    return files_write(files, root, error);
}

static bool write_feedback(const char *folder, const RunView *view, GError **error)
{
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return fault(error, FAULT_INPUT, "%s: %s", folder, g_strerror(errno));
    return class_files_feedback(view, write_folder, (void *)folder, error);
}

static bool write_sheet(const Output *output, cJSON *book, GError **error)
{
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) text = class_files_sheet(output->sheet, book, notes);
    g_autofree char *stem = path_without_extension(output->sheet_path);
    g_autofree char *path = g_strconcat(stem, "-filled.csv", NULL);
    if (!write_text(path, text, error))
        return false;
    for (guint i = 0; i < notes->len; i++)
        terminal_complain("%s: %s", path, (char *)notes->pdata[i]);
    terminal_complain("wrote %s", path);
    return true;
}

bool output_class(Cli *cli, RunView *view, const Output *output, GError **error)
{
    g_autoptr(cJSON) book = gradebook_load(view, NULL, BOOK_PLAIN, error);
    if (!book)
        return false;
    if (!cli_print_json(cli, book)) {
        g_auto(Page) page = page_for_stdout();
        class_text(&page, book, output->all_groups);
        page_print(&page);
    }
    return (!output->csv || write_csv(output->csv, book, error)) &&
           (!output->feedback || write_feedback(output->feedback, view, error)) &&
           (!output->sheet || write_sheet(output, book, error));
}
