#include "submit/left_out.h"

#include "submit/folder.h"

#include <string.h>
#include <sys/stat.h>

#define MOST_NAMED 1000
#define LARGEST_SUSPECT (1 << 20)

static const char *const OTHER_LANGUAGES[] = {".smv", ".als",   ".dve", ".xta", ".qnt",
                                              ".nm",  ".prism", ".mch", ".csp", NULL};
/* Documents, backups and the tools' own output quote models. */
static const char *const NEVER_MODELS[] = {".md",  ".rst", ".tex", ".html",  ".ipynb", ".pdf",
                                           ".old", ".bak", ".out", ".trail", ".log",   ".orig",
                                           ".c",   ".py",  ".sh",  ".pre",   NULL};

static void left_out_free(void *data)
{
    LeftOut *entry = data;
    g_free(entry->file);
    g_free(entry->reason);
    g_free(entry);
}

GPtrArray *left_out_list_new(void)
{
    return g_ptr_array_new_with_free_func(left_out_free);
}

void left_out_add(GPtrArray *list, const char *origin, const char *path, const char *reason,
                  bool is_part)
{
    LeftOut entry = {folder_join(origin, path), g_strdup(reason), is_part};
    g_ptr_array_add(list, g_memdup2(&entry, sizeof entry));
}

cJSON *left_out_json(const GPtrArray *list)
{
    cJSON *json = cJSON_CreateArray();
    for (guint i = 0; i < MIN(list->len, MOST_NAMED + 1); i++) {
        const LeftOut *entry = list->pdata[i];
        g_autofree char *rest =
            i == MOST_NAMED ? g_strdup_printf("%u more files", list->len - i) : NULL;
        cJSON *item = json_append_object(json);
        json_set_text(item, "file", rest ? rest : entry->file);
        json_set_text(item, "reason", rest ? "too many to name" : entry->reason);
    }
    return json;
}

static bool has_any_extension(const char *path, const char *const *extensions)
{
    while (*extensions && !path_has_extension(path, *extensions))
        extensions++;
    return *extensions;
}

static bool holds(GBytes *content, const char *pattern)
{
    return g_regex_match_simple(pattern, g_bytes_get_data(content, NULL),
                                G_REGEX_RAW | G_REGEX_MULTILINE, 0);
}

bool left_out_starts_process(GBytes *content)
{
    return holds(content, "\\bactive\\s*(\\[[^]\\n]*\\]\\s*)?proctype\\b|(^|[};])[ \\t]*init\\s*{");
}

const char *left_out_suspect(char *root, const char *path)
{
    if (has_any_extension(path, OTHER_LANGUAGES))
        return "spind checks only Promela and TLA+ models";
    g_autofree char *whole = g_build_filename(root, path, NULL);
    struct stat info;
    if (has_any_extension(path, NEVER_MODELS) || g_str_has_suffix(path, "~") ||
        stat(whole, &info) != 0)
        return NULL;
    if (S_ISDIR(info.st_mode))
        return "a link to a folder is not followed; give it as a PATH";
    g_autoptr(GBytes) content = S_ISREG(info.st_mode) && info.st_size <= LARGEST_SUSPECT
                                    ? folder_read(root, path, NULL)
                                    : NULL;
    if (content && holds(content, "----[ \\t]*MODULE\\s"))
        return "it looks like TLA+; end its name in .tla";
    if (content &&
        (left_out_starts_process(content) || holds(content, "\\bproctype\\s+\\w+\\s*\\(")))
        return "it looks like Promela; end its name in .pml";
    return NULL;
}
