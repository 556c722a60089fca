#include "checkers/tla/behaviour.h"

#include "checkers/tla/parts.h"
#include "spind/text.h"

#include <stdlib.h>
#include <string.h>

#define LONGEST_VALUE 10000
#define CONJUNCT "/\\ "

typedef struct {
    const TlcRun *run;
    cJSON *json, *steps;
    cJSON *values; /* of the variables after the last step */
    gint64 omitted;
} Behaviour;

/* `text` is "x = 1", or a line "/\ x = 1" for each variable; a value may take several lines. */
static cJSON *read_state(const char *text)
{
    cJSON *values = cJSON_CreateObject();
    text += g_str_has_prefix(text, CONJUNCT) ? strlen(CONJUNCT) : 0;
    g_auto(GStrv) variables = g_strsplit(text, "\n" CONJUNCT, -1);
    for (char **variable = variables; *variable; variable++) {
        char *equals = strstr(*variable, " = ");
        if (!equals)
            continue;
        *equals = '\0';
        g_autofree char *value = tla_join_lines(equals + strlen(" = "));
        cJSON_AddStringToObject(values, *variable, value);
    }
    return values;
}

/* A state follows the line that introduces it. */
static cJSON *state_in(const char *body)
{
    const char *newline = strchr(body, '\n');
    return read_state(newline ? newline + 1 : "");
}

static bool is_same(const cJSON *one, const cJSON *other)
{
    return strcmp(one->string, other->string) == 0 &&
           strcmp(one->valuestring, other->valuestring) == 0;
}

static void add_changes(cJSON *into, const cJSON *before, const cJSON *after)
{
    /* TLC keeps the variables in one order, which spares a search for each. */
    const cJSON *old = json_first(before);
    json_each (value, after) {
        if (!old || !is_same(old, value)) {
            g_autofree char *excerpt = text_excerpt(value->valuestring, LONGEST_VALUE);
            cJSON_AddStringToObject(into, value->string, excerpt);
        }
        old = old ? old->next : NULL;
    }
}

/* Unless each part is a whole variable, which `changes` already shows. */
static void add_parts(cJSON *step, const cJSON *before, const cJSON *after)
{
    g_autoptr(cJSON) parts = cJSON_CreateObject();
    const cJSON *old = json_first(before);
    json_each (value, after) {
        bool matched = old && strcmp(old->string, value->string) == 0;
        tla_parts_changed(parts, value->string, matched ? old->valuestring : NULL,
                          value->valuestring);
        old = old ? old->next : NULL;
    }
    g_autoptr(cJSON) kept = cJSON_CreateObject();
    add_changes(kept, NULL, parts);
    const cJSON *part = json_first(kept), *change = json_first(json_get(step, "changes"));
    for (; part && change && is_same(part, change); part = part->next)
        change = change->next;
    if (part)
        json_set(step, "parts", g_steal_pointer(&kept));
}

/* `heading` starts like "3: <Vote(a) line 7, col 1 to line 9, col 4 of module Pay>". */
static void add_step(Behaviour *behaviour, const char *heading, const char *state)
{
    g_autofree char *line = g_strndup(heading, strcspn(heading, "\n"));
    g_auto(GStrv) action = tlc_match("<(.*) (line \\d+, col \\d+ to .*)>$", line);
    TlaPlace place = tla_place_first(behaviour->run, action ? action[2] : NULL);
    cJSON *step = json_append_object(behaviour->steps), *values = state_in(state);
    if (place.path) {
        json_set_text(step, "file", place.path);
        json_set_number(step, "line", place.line);
    }
    json_set_text(step, "text", action ? action[1] : "Next");
    add_changes(json_set_object(step, "changes"), behaviour->values, values);
    add_parts(step, behaviour->values, values);
    cJSON_Delete(behaviour->values);
    behaviour->values = values;
}

static GPtrArray *printed_states(const TlcOutput *output)
{
    GPtrArray *states = g_ptr_array_new();
    tlc_each (message, output)
        if (message->code == TLC_STATE || message->code == TLC_INITIAL_INVARIANT ||
            message->code == TLC_INITIAL_PROPERTY)
            g_ptr_array_add(states, message->body->str);
    return states;
}

gint64 tla_behaviour_length(const TlcOutput *output)
{
    g_autoptr(GPtrArray) states = printed_states(output);
    return MAX(states->len, 1) - 1;
}

static void add_steps(Behaviour *behaviour, const GPtrArray *states)
{
    behaviour->omitted = MAX((gint64)states->len - 1 - TLA_KEPT_STEPS, 0);
    for (guint i = 1; i < states->len; i++)
        if (i <= TLA_KEPT_STEPS / 2 || i > TLA_KEPT_STEPS / 2 + behaviour->omitted)
            add_step(behaviour, states->pdata[i], states->pdata[i]);
    if (behaviour->omitted) {
        cJSON *omitted = json_set_object(behaviour->json, "omitted");
        json_set_number(omitted, "at", TLA_KEPT_STEPS / 2.0);
        json_set_number(omitted, "count", behaviour->omitted);
    }
}

/* The way back is a step too. TLC numbers its target from 1. */
static void close_cycle(Behaviour *behaviour, const char *back, const GPtrArray *states)
{
    gint64 target = strtol(back, NULL, 10) - 1;
    if (target < 0 || target >= states->len)
        return;
    add_step(behaviour, back, states->pdata[target]);
    if (target > TLA_KEPT_STEPS / 2)
        target = MAX(target - behaviour->omitted, TLA_KEPT_STEPS / 2);
    json_set_number(behaviour->json, "cycle", target);
}

cJSON *tla_behaviour(const TlcRun *run)
{
    g_autoptr(GPtrArray) states = printed_states(run->output);
    if (states->len == 0)
        return NULL;
    Behaviour behaviour = {run, cJSON_CreateObject(), .values = state_in(states->pdata[0])};
    add_changes(json_set_object(behaviour.json, "initial"), NULL, behaviour.values);
    behaviour.steps = json_set_array(behaviour.json, "steps");
    add_steps(&behaviour, states);

    const char *back = tlc_output_last(run->output, TLC_BACK_TO_STATE);
    if (back)
        close_cycle(&behaviour, back, states);
    else if (tlc_output_last(run->output, TLC_STUTTERING))
        json_set_flag(behaviour.json, "stutter", true);
    cJSON_Delete(behaviour.values);
    return behaviour.json;
}
