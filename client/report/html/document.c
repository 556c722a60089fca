#include "report/html/document.h"

#include "report/html/pack.h"

#include <string.h>

#define SHA256_SIZE 32

extern const char asset_page_html[];
extern const char asset_base_css[], asset_results_css[], asset_diagrams_css[], asset_class_css[],
    asset_print_css[];
extern const char asset_unpack_js[], asset_dom_js[], asset_address_js[], asset_variables_js[],
    asset_diagnostics_js[], asset_widgets_js[], asset_timing_js[], asset_chart_js[],
    asset_stepper_js[], asset_timeline_js[], asset_result_js[], asset_run_page_js[],
    asset_marks_js[], asset_student_page_js[], asset_class_page_js[], asset_class_grid_js[],
    asset_exercise_page_js[], asset_whole_page_js[], asset_main_js[];

/* The page's security policy allows only the script and the style that have these hashes. */
static void fill_hash(GString *html, const char *placeholder, const char *text)
{
    guint8 digest[SHA256_SIZE];
    gsize size = sizeof digest;
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, (const guchar *)text, -1);
    g_checksum_get_digest(checksum, digest, &size);
    g_autofree char *hash = g_base64_encode(digest, size);
    g_string_replace(html, placeholder, hash, 1);
}

GString *document_html(const cJSON *data)
{
    g_autofree char *style = g_strconcat(asset_base_css, asset_results_css, asset_diagrams_css,
                                         asset_class_css, asset_print_css, NULL);
    g_autofree char *script = g_strconcat(
        "'use strict';\n", asset_unpack_js, asset_dom_js, asset_address_js, asset_variables_js,
        asset_diagnostics_js, asset_widgets_js, asset_timing_js, asset_chart_js, asset_stepper_js,
        asset_timeline_js, asset_result_js, asset_run_page_js, asset_marks_js,
        asset_student_page_js, asset_class_grid_js, asset_exercise_page_js, asset_class_page_js,
        asset_whole_page_js, asset_main_js, NULL);
    g_autoptr(GString) packed = g_string_new(NULL);
    pack_append(packed, data);

    GString *html = g_string_new(asset_page_html);
    fill_hash(html, "@STYLE_HASH@", style);
    fill_hash(html, "@SCRIPT_HASH@", script);
    g_string_replace(html, "@STYLE@", style, 1);
    g_string_replace(html, "@SCRIPT@", script, 1);
    /* Last, so that a placeholder in a user's text is left alone. */
    g_string_replace(html, "@DATA@", packed->str, 1);
    return html;
}
