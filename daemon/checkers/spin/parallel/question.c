#include "checkers/spin/parallel/question.h"

#include <glib.h>
#include <string.h>

char *question_write(Question question)
{
    return g_strdup_printf("%d%s%s%s", question.part, question.safety ? ",safety" : "",
                           question.cycles ? ",cycles" : "", question.fair ? ",fair" : "");
}

Question question_read(const char *text)
{
    return (Question){.part = (int)g_ascii_strtoll(text, NULL, 10),
                      .cycles = strstr(text, "cycles"),
                      .fair = strstr(text, "fair"),
                      .safety = strstr(text, "safety")};
}
