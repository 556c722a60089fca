/* For tests of the preprocessor against gcc's: `promela_tool MODEL` prints the tokens of a model in
 * the current folder after macros, with a line break wherever one counts. */
#include "promela/preprocess/preprocess.h"
#include "promela/text/diagnostic.h"
#include "spind/formats.h"

#include <stdio.h>

static char *read_file(const char *path, G_GNUC_UNUSED void *data, GError **error)
{
    g_autofree char *text = NULL;
    return g_file_get_contents(path, &text, NULL, error) ? format_promela_plain(text) : NULL;
}

int main(int argc, char **argv)
{
    g_autoptr(GPtrArray) report = pml_report_new();
    g_autoptr(GError) error = NULL;
    PmlSource *source = pml_source_new();
    PmlText text = {0};
    pml_source_begin(source, NULL, report);
    bool fine =
        argc == 2 &&
        pml_preprocess(source, &(PmlRequest){.path = argv[1], .read = read_file}, &text, &error) &&
        pml_report_check(report, &error);
    for (const PmlToken *token = text.model.first; fine && token < text.model.end; token++)
        printf("%c%s", token->new_line ? '\n' : ' ', token->text);
    printf("\n%s", error ? error->message : "");
    pml_source_free(source);
    return !fine;
}
