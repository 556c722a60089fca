#include "checkers/grading/behaviour.h"

#include "checkers/grading/hollow.h"
#include "checkers/task_file.h"
#include "spind/course/rubric.h"
#include "spind/grading.h"

bool behaviour_list_teachers(Candidate teachers, cJSON *yardstick, GError **error)
{
    Job *job = teachers.job;
    cJSON *broken = json_set_array(yardstick, "broken");
    g_autoptr(cJSON) only = cJSON_CreateObject();
    json_set_copy(only, "broken", json_get(job->task, "broken"));
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    rubric_scan_extras(only, names);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *path = task_named_file(job, "broken", names->pdata[i], error);
        if (!path)
            return false;
        if (teachers.try_on(teachers.data, (TrialModel){path, -1, true}) != PROBE_VIOLATED)
            return task_refuse(job->entry, "broken", error,
                               "the reference's property is not found to fail on %s", path);
        json_set_text(json_append_object(broken), "model", path);
    }
    return true;
}

void behaviour_list_mutants(Candidate teachers, cJSON *yardstick, int first, int most_tried,
                            int most_kept)
{
    const char *path = json_text(yardstick, "model");
    cJSON *broken = json_get(yardstick, "broken");
    for (int i = first; i < first + most_tried && cJSON_GetArraySize(broken) < most_kept; i++) {
        ProbeResult result = teachers.try_on(teachers.data, (TrialModel){path, i, true});
        if (result == PROBE_UNCHANGED)
            return;
        if (result != PROBE_VIOLATED)
            continue;
        cJSON *mutant = json_append_object(broken);
        json_set_text(mutant, "model", path);
        json_set_number(mutant, "mutant", i);
    }
}

static ProbeResult try_listed(Candidate students, const cJSON *model, bool broken, Plan *plan)
{
    g_autofree char *path = g_strconcat(REFERENCE_FOLDER, json_text(model, "model"), NULL);
    ProbeResult result =
        students.try_on(students.data, (TrialModel){path, json_int(model, "mutant", -1), broken});
    if (result == PROBE_UNFINISHED)
        hollow_met_limit(plan);
    return result;
}

cJSON *behaviour_judge(Candidate students, Plan *plan)
{
    const cJSON *yardstick = json_get(students.job->task, "yardstick");
    cJSON *behaviour = json_set_object(plan->info, "behaviour");
    ProbeResult result = try_listed(students, yardstick, false, plan);
    bool known = result >= PROBE_HOLDS;
    int caught = 0, broken = 0;
    for (const cJSON *model = json_first(json_get(yardstick, "broken"));
         model && known && result == PROBE_HOLDS; model = model->next) {
        ProbeResult on_broken = try_listed(students, model, true, plan);
        known = on_broken >= PROBE_HOLDS;
        caught += on_broken == PROBE_VIOLATED;
        broken++;
    }
    if (!known || (result == PROBE_HOLDS && !broken)) {
        json_set_text(behaviour, "doubt",
                      known ? "there is no broken model to try it on"
                            : "it cannot be tried on the teacher's models");
        return behaviour;
    }
    json_set_flag(behaviour, "holds", result == PROBE_HOLDS);
    json_set_number(behaviour, "caught", caught);
    json_set_number(behaviour, "broken", broken);
    return behaviour;
}
