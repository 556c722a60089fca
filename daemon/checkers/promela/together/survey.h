/* Answers many questions about one model with one generate and one compile. It only saves time:
 * whatever it cannot take or finish has no answer here, and is searched by itself as usual.
 *
 * First every question is asked, then the survey is run once, and then the answers are looked up.
 */
#pragma once

#include "checkers/promela/search/pan.h"

typedef struct SurveyEntry SurveyEntry;

/* False if the run's options leave every search to pan. */
bool survey_is_allowed(const Job *job);
/* About the model of `check`, or of none if that is NULL. */
Survey *survey_new(Job *job, const cJSON *check);
void survey_free(Survey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Survey, survey_free)
/* Whether a check reads the same model. `survey` may be NULL. */
bool survey_is_about(const Survey *survey, const cJSON *check);
/* Until it is run. `survey` may be NULL. */
bool survey_is_asking(const Survey *survey);

/* NULL if it cannot take the question. A `minor` one only explains the answer to another. */
const SurveyEntry *survey_ask(Survey *survey, const Property *property, bool minor);
/* Whether each state decides it alone, so that one exploration can serve several. */
bool survey_is_statewise(const SurveyEntry *entry);
/* A brief search for each question, without reduction, so that each trail is a shortest one. */
void survey_run_briefly(Survey *survey);
/* One exploration for all statewise questions, within a test's limits. It answers them if all hold.
 * It may postpone the job. */
void survey_run_as_one(Survey *survey);
/* The question whose violation ended that exploration, or NULL. */
const SurveyEntry *survey_culprit(const Survey *survey);
bool survey_has_answered(const SurveyEntry *entry);

/* These look in property->survey. PAN_CONFUSED stands for no answer. */
PanOutcome survey_outcome(const Property *property);
/* What a subject needs as its property's `company` to be given the answer; NULL if there is none.
 */
const PmlProcess *survey_company(const Property *property);
/* Leaves `pan`, which starts zeroed, and the job's log as a search of the subject would. Returns
 * the trail, if there is one. */
GBytes *survey_recall(const Subject *subject, Pan *pan);
