#include "report/evidence_text.h"

#include "report/text/chart_text.h"
#include "report/text/moments_text.h"
#include "report/text/steps_text.h"

#define BRIEF_STEPS 12

static bool add_trace(Page *page, const cJSON *evidence, const char *indent, bool whole)
{
    Moments moments;
    if (!moments_read(&moments, evidence))
        return true;
    page_end_line(page);
    if (!whole)
        return moments_text_round(page, &moments, indent, moments.broken);
    moments_text_whole(page, &moments, indent);
    return true;
}

static bool add_counterexample(Page *page, const cJSON *evidence, const char *indent, bool whole)
{
    g_autoptr(Steps) steps = steps_read(evidence);
    if (!steps)
        return true;
    gint64 first = whole || steps->count <= BRIEF_STEPS * 3 / 2 ? 0 : steps->count - BRIEF_STEPS;
    page_end_line(page);
    steps_text(page, steps, indent, first, whole);
    chart_text(page, steps, indent, first);
    return first == 0;
}

bool evidence_text(Page *page, const cJSON *evidence, const char *indent, bool whole)
{
    bool all_moments = add_trace(page, evidence, indent, whole);
    return add_counterexample(page, evidence, indent, whole) && all_moments;
}
