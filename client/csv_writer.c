#include "csv_writer.h"

#include "spind/text.h"

#include <csv.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

GString *csv_writer_new(void)
{
    return g_string_new("\uFEFF");
}

static bool starts_formula(const char *text)
{
    char first = text[strspn(text, " \n")];
    return first && strchr("=+-@\t", first);
}

void csv_writer_append_text(GString *out, const char *text)
{
    if (!text)
        return;
    g_autofree char *valid = text_printable(text, true);
    g_autofree char *safe = g_strconcat(starts_formula(valid) ? "'" : "", valid, NULL);
    if (!strpbrk(safe, ",;\t\"\n")) {
        g_string_append(out, safe);
        return;
    }
    size_t start = out->len, length = strlen(safe), quoted = csv_write(NULL, 0, safe, length);
    g_string_set_size(out, start + quoted);
    csv_write(out->str + start, quoted, safe, length);
}

void csv_writer_append_number(GString *out, double number)
{
    if (!isfinite(number))
        return;
    g_string_append_printf(out, "%.6f", number);
    while (out->str[out->len - 1] == '0')
        g_string_truncate(out, out->len - 1);
    if (out->str[out->len - 1] == '.')
        g_string_truncate(out, out->len - 1);
}

void csv_writer_text(GString *csv, const char *text)
{
    csv_writer_append_text(csv, text);
    g_string_append_c(csv, ',');
}

void csv_writer_number(GString *csv, double number)
{
    csv_writer_append_number(csv, number);
    g_string_append_c(csv, ',');
}

void csv_writer_end_row(GString *csv)
{
    if (csv->str[csv->len - 1] == ',')
        g_string_truncate(csv, csv->len - 1);
    g_string_append(csv, "\r\n");
}
