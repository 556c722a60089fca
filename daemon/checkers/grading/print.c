#include "checkers/grading/print.h"

#include "checkers/grading/own_files.h"

#include <string.h>

#define LONGEST_LINE 400

static char *squeeze(const char *line)
{
    GString *squeezed = g_string_new(NULL);
    for (; *line && *line != '\n' && squeezed->len < LONGEST_LINE; line++)
        if (!g_ascii_isspace(*line) && *line != ';')
            g_string_append_c(squeezed, *line);
    return g_string_free(squeezed, false);
}

cJSON *print_template_lines(const Job *job)
{
    cJSON *lines = cJSON_CreateArray();
    json_each (path, json_get(job->spec, "templates")) {
        GBytes *content = cJSON_IsString(path) ? files_get(job->files, path->valuestring) : NULL;
        for (const char *line = content ? g_bytes_get_data(content, NULL) : NULL; line;
             line = strchr(line, '\n') ? strchr(line, '\n') + 1 : NULL) {
            g_autofree char *squeezed = squeeze(line);
            json_append_text(lines, squeezed);
        }
    }
    return lines;
}

Print print_begin(const Job *job)
{
    Print print = {job, g_hash_table_new(g_str_hash, g_str_equal), cJSON_CreateArray(), 0};
    json_each (line, json_get(job->task, "template_lines"))
        if (cJSON_IsString(line))
            g_hash_table_add(print.template_lines, line->valuestring);
    return print;
}

void print_add(Print *print, guint32 hash, const char *path, unsigned line, const char *text)
{
    g_autofree char *squeezed = squeeze(text);
    if (print->count >= PRINT_MOST_FEATURES ||
        g_hash_table_contains(print->template_lines, squeezed))
        return;
    bool shown = g_strcmp0(path, own_files_first(print->job)) == 0;
    cJSON_AddItemToArray(print->features, cJSON_CreateNumber(hash));
    cJSON_AddItemToArray(print->features, cJSON_CreateNumber(shown ? line : 0));
    print->count++;
}

cJSON *print_end(Print *print)
{
    g_hash_table_unref(print->template_lines);
    return print->features;
}

guint32 print_mix(guint32 hash, guint32 value)
{
    hash = (hash ^ value) * 0x9E3779B1U;
    return (hash ^ hash >> 15) * 0x85EBCA77U + 1;
}
