#include "checkers/spin/prelude.h"

#include "spind/text.h"
#include "worker/process.h"
#include "worker/tool_cache.h"

#include <string.h>

#define NAME "prelude.h"
#define SECONDS 5

static const char HEADERS[] = "#include <stdio.h>\n#include <signal.h>\n#include <stdlib.h>\n"
                              "#include <stdarg.h>\n#include <string.h>\n#include <ctype.h>\n"
                              "#include <errno.h>\n#include <unistd.h>\n#include <sys/times.h>\n"
                              "#include <sys/types.h>\n#include <sys/stat.h>\n#include <limits.h>\n"
                              "#include <fcntl.h>\n#include <stdint.h>\n#include <setjmp.h>\n";

/* -dD keeps the macros, and so the guards that make pan's own includes do nothing. */
static bool build(Job *job, G_GNUC_UNUSED const void *data, GError **error)
{
    const char *compiler = tools_path(job->site->toolset, TOOL_QUICK_CC, error);
    g_autoptr(GBytes) input = g_bytes_new_static(HEADERS, strlen(HEADERS));
    Process process = {.argv = WORDS(compiler, "-E", "-dD", "-P", "-o", NAME, "-"),
                       .folder = job->folder,
                       .input = input,
                       .wall_seconds = SECONDS};
    g_auto(ProcessResult) result = {0};
    return process_run(&process, &result, error) && process_succeeded(&result);
}

static char *fetch(Job *job, ToolCacheBuild *builder)
{
    const char *version = json_text_or_empty(json_get(job->site->toolset, "quick_cc"), "version");
    return g_str_has_prefix(version, "tcc ") ? tool_cache_try(job, NAME, HEADERS, builder, NULL)
                                             : NULL;
}

bool prelude_prepare(Job *job, G_GNUC_UNUSED GError **error)
{
    g_free(fetch(job, build));
    return true;
}

char *prelude_path(Job *job)
{
    return fetch(job, NULL);
}
