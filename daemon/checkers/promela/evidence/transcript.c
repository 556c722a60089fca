/* spin prints, for each step: what the model printed and sent, the step's own line, and then
 * variables and channels, changed or not. The last lines tell where each process is.
 *
 *       2:  proc  0 (p:1) file.0:4 Send A,3  -> queue 2 (q)
 *       2:  proc  0 (p:1) file.0:4 (state 1)  [q!A,x]
 *               queue 2 (q): [A,3]
 *               p(0):x = 4
 */
#include "checkers/promela/evidence/transcript.h"

#include "checkers/promela/evidence/mail.h"
#include "checkers/promela/wording.h"

#include <stdio.h>
#include <string.h>

#define PROCESS_MARK ":\tproc "
#define MAX_PROCESSES 256

struct Transcript {
    const Subject *subject;
    GStringChunk *strings;
    GHashTable *restored; /* spin's text -> the user's */
    GHashTable *values;   /* variable -> its last value */
    Mail *mail;
    cJSON *initial, *steps, *ending;
    cJSON *changes;  /* where values go: of the last step, or a state; NULL to drop them */
    cJSON *skipped;  /* the changes of the steps that were left out */
    cJSON *messages; /* for the step whose line is still to come */
    GString *output; /* likewise */
    GString *lanes[MAX_PROCESSES];
    char process[160]; /* "Name(pid)" of the last line about a process */
    gint64 count, omitted, cycle;
    bool at_end, failing, stopped;
};

typedef struct {
    int pid;
    unsigned file, line;
    const char *name, *rest;
} ProcessLine;

static const char *restore(Transcript *transcript, const char *text)
{
    char *known = g_hash_table_lookup(transcript->restored, text);
    if (!known) {
        g_autofree char *restored = wording_restore(transcript->subject, text);
        g_autofree char *valid = g_utf8_make_valid(restored, -1);
        known = g_string_chunk_insert(transcript->strings, valid);
        g_hash_table_insert(transcript->restored, g_string_chunk_insert(transcript->strings, text),
                            known);
    }
    return known;
}

Transcript *transcript_new(const Subject *subject)
{
    Transcript *transcript = g_new0(Transcript, 1);
    transcript->subject = subject;
    transcript->strings = g_string_chunk_new(4096);
    transcript->restored = g_hash_table_new(g_str_hash, g_str_equal);
    transcript->values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    transcript->mail = mail_new();
    transcript->steps = cJSON_CreateArray();
    transcript->ending = cJSON_CreateArray();
    transcript->output = g_string_new(NULL);
    transcript->cycle = -1;
    return transcript;
}

static void note_value(Transcript *transcript, const char *name, const char *value)
{
    if (!transcript->changes || g_hash_table_lookup(transcript->values, name) == value)
        return;
    g_hash_table_insert(transcript->values, g_strdup(name), (char *)value);
    cJSON_AddStringToObject(transcript->changes, name, value);
}

/* "queue 2 (q): [A,3][B,1]". A channel is listed under each variable that holds it. */
static void read_queue(Transcript *transcript, char *line)
{
    char *name = strchr(line, '('), *end = g_strrstr(line, "): ");
    if (!name || !end)
        return;
    *end = '\0';
    int id = (int)g_ascii_strtoll(line + strlen("queue "), NULL, 10);
    const char *own = mail_name(transcript->mail, id, restore(transcript, name + 1));
    const char *content = restore(transcript, end[3] ? end + 3 : "[]");
    if (transcript->at_end && transcript->changes)
        mail_fill(transcript->mail, id, content);
    if (end[3] || g_hash_table_contains(transcript->values, own))
        note_value(transcript, own, content);
}

/* spin misnumbers the owner of a local structure, so owners are taken from the process's line. */
static void read_variable(Transcript *transcript, char *line)
{
    char *equals = strstr(line, " = ");
    if (g_str_has_prefix(line, "queue ") && !equals)
        read_queue(transcript, line);
    if (!equals || transcript->subject->model->has_c)
        return;
    *equals = '\0';
    const char *local = strstr(line, "):");
    g_autofree char *name = g_strconcat(local ? transcript->process : "",
                                        restore(transcript, local ? local + 1 : line), NULL);
    note_value(transcript, name, restore(transcript, equals + 3));
}

/* False for a claim. */
static bool read_process(Transcript *transcript, char *text, ProcessLine *line)
{
    char *rest, *place = strstr(text, ") " SOURCE_PREFIX);
    line->pid = (int)g_ascii_strtoll(text, &rest, 10);
    if (!place || rest == text || line->pid < 0 || line->pid >= MAX_PROCESSES || rest[1] != '(')
        return false;
    line->file = g_ascii_strtoull(place + strlen(") " SOURCE_PREFIX), (char **)&line->rest, 10);
    line->line = g_ascii_strtoull(line->rest + (*line->rest == ':'), (char **)&line->rest, 10);
    *place = '\0';
    char *priority = strrchr(rest, ':');
    if (!priority || line->file >= transcript->subject->claim_file)
        return false;
    *priority = '\0';
    line->name = restore(transcript, rest + 2);
    g_snprintf(transcript->process, sizeof transcript->process, "%s(%d)", line->name, line->pid);

    /* A number is used again once its process has ended. */
    GString **lane = &transcript->lanes[line->pid];
    *lane = *lane ? *lane : g_string_new(" ");
    if (!word_among(line->name, (*lane)->str))
        g_string_append_printf(*lane, "%s ", line->name);
    return true;
}

/* " Send A,3\t-> queue 2 (q)"; a poll is "[Recv]", and moves nothing. */
static void read_message(Transcript *transcript, const ProcessLine *line)
{
    bool sent = g_str_has_prefix(line->rest, " Sen");
    const char *queue = strstr(line->rest, " queue "), *tab = strchr(line->rest, '\t');
    const char *name = queue ? strchr(queue, '(') : NULL;
    if (!name || !tab || !(sent || g_str_has_prefix(line->rest, " Recv ")))
        return;
    const char *start = line->rest + strlen(" Send ");
    g_autofree char *fields = g_strndup(start, MAX(tab - start, 0));
    g_autofree char *channel = g_strndup(name + 1, MAX(strlen(name), 2) - 2);
    if (!transcript->messages)
        transcript->messages = cJSON_CreateArray();
    int id = (int)g_ascii_strtoll(queue + strlen(" queue "), NULL, 10);
    mail_record(transcript->mail, transcript->messages, id, restore(transcript, channel), sent,
                restore(transcript, fields), transcript->count);
}

/* spin puts a condition in parentheses, and shows our `1 ||` in a silenced assertion. */
static char *statement_text(const Transcript *transcript, const char *text)
{
    if (transcript->subject->goal != GOAL_SAFETY && g_str_has_prefix(text, "assert((1||"))
        return g_strdup_printf("assert(%.*s", (int)(strlen(text) - strlen("assert((1||") - 1),
                               text + strlen("assert((1||"));
    if (strcmp(text, "(1)") == 0)
        return g_strdup("skip");
    return g_str_has_prefix(text, "((") || g_str_has_prefix(text, "(run ")
               ? g_strndup(text + 1, strlen(text) - 2)
               : g_strdup(text);
}

/* Moves the changes of `from` that `into` lacks. */
static void inherit(cJSON *into, cJSON *from)
{
    g_autoptr(GHashTable) present = g_hash_table_new(g_str_hash, g_str_equal);
    json_each (change, into)
        g_hash_table_add(present, change->string);
    json_each (change, from)
        if (!g_hash_table_contains(present, change->string))
            cJSON_AddStringToObject(into, change->string, change->valuestring);
}

/* The end of a trail matters most, so its start makes room. */
static void drop_first_step(Transcript *transcript)
{
    g_autoptr(cJSON) first = cJSON_DetachItemFromArray(transcript->steps, 0);
    g_autoptr(cJSON) earlier = transcript->skipped;
    transcript->skipped = cJSON_DetachItemFromObject(first, "changes");
    inherit(transcript->skipped, earlier);
    transcript->omitted++;
}

static void add_step(Transcript *transcript, const ProcessLine *line, char *bracketed)
{
    bracketed[strlen(bracketed) - 1] = '\0';
    g_autofree char *text = statement_text(transcript, restore(transcript, bracketed + 1));
    cJSON *step = json_append_object(transcript->steps);
    cJSON_AddNumberToObject(step, "process", line->pid);
    cJSON_AddStringToObject(step, "file", transcript->subject->model->files->pdata[line->file]);
    cJSON_AddNumberToObject(step, "line", line->line);
    cJSON_AddStringToObject(step, "text", text);
    transcript->changes = cJSON_AddObjectToObject(step, "changes");
    if (transcript->messages)
        cJSON_AddItemToObject(step, "messages", g_steal_pointer(&transcript->messages));
    if (transcript->output->len)
        json_set_text(step, "output", transcript->output->str);
    g_string_truncate(transcript->output, 0);
    if (++transcript->count - transcript->omitted > TRANSCRIPT_MAX_STEPS)
        drop_first_step(transcript);
}

static void add_ending(Transcript *transcript, const ProcessLine *line)
{
    g_autofree char *place = subject_place(transcript->subject, line->file, line->line);
    cJSON *entry = cJSON_CreateObject();
    json_set_text(entry, "process", transcript->process);
    json_set_text(entry, "place", place);
    json_set_flag(entry, "may_end", strstr(line->rest, "<valid end state>"));
    cJSON_InsertItemInArray(transcript->ending, 0, entry);
}

/* printm ends no line, so what it printed stands before the depth. */
static void read_printed_name(Transcript *transcript, char *start, char *end)
{
    while (end > start && g_ascii_isdigit(end[-1]))
        end--;
    *end = '\0';
    g_string_append(transcript->output, restore(transcript, g_strstrip(start)));
}

static void read_process_line(Transcript *transcript, char *text, char *mark)
{
    ProcessLine line;
    if (!read_process(transcript, mark + strlen(PROCESS_MARK), &line))
        return;
    char *statement = strstr(line.rest, ")\t[");
    if (transcript->at_end) {
        add_ending(transcript, &line);
    } else if (!statement) {
        read_message(transcript, &line);
    } else if (transcript->stopped) {
        transcript->changes = NULL;
    } else {
        read_printed_name(transcript, text, mark);
        add_step(transcript, &line, statement + 2);
        transcript->stopped = transcript->failing;
    }
}

static void read_lines(Transcript *transcript, char *output, cJSON *end_state, bool stop_at_error)
{
    transcript->at_end = false;
    cJSON_Delete(transcript->ending);
    transcript->ending = cJSON_CreateArray();
    for (char *line, *mark; (line = strsep(&output, "\n"));) {
        if (g_str_has_prefix(line, "\t\t")) {
            read_variable(transcript, line + 2);
        } else if (*line == WORDING_PRINT_MARK) {
            g_autofree char *printed = wording_printed(transcript->subject, line);
            g_string_append(transcript->output, printed);
        } else if ((mark = strstr(line, PROCESS_MARK))) {
            read_process_line(transcript, line, mark);
        } else if (g_str_has_prefix(line, "#processes: ")) {
            transcript->at_end = true;
            transcript->changes = end_state;
        } else if (strstr(line, "<<<<<START OF CYCLE>>>>>")) {
            transcript->cycle = transcript->count;
        } else if (strstr(line, "Error: assertion violated") || strstr(line, "Error: indexing")) {
            transcript->failing = stop_at_error;
        }
    }
    transcript->changes = NULL;
}

void transcript_read_state(Transcript *transcript, char *output, gint64 skipped)
{
    cJSON **state = transcript->initial ? &transcript->skipped : &transcript->initial;
    *state = cJSON_CreateObject();
    read_lines(transcript, output, *state, false);
    g_string_truncate(transcript->output, 0);
    transcript->count = transcript->omitted = skipped;
}

void transcript_read_steps(Transcript *transcript, char *output, bool stop_at_error)
{
    read_lines(transcript, output, NULL, stop_at_error);
}

char *transcript_last_place(const Transcript *transcript)
{
    const cJSON *first = json_first(transcript->steps), *last = first ? first->prev : NULL;
    return last ? g_strdup_printf("%s:%d", json_text(last, "file"), (int)json_int(last, "line", 0))
                : NULL;
}

static void write_processes(Transcript *transcript, cJSON *processes)
{
    for (int pid = 0; pid < MAX_PROCESSES; pid++) {
        g_autoptr(GString) lane = transcript->lanes[pid];
        if (!lane)
            continue;
        cJSON *process = json_append_object(processes);
        json_set_number(process, "id", pid);
        json_set_text(process, "name", g_strdelimit(g_strstrip(lane->str), " ", '/'));
    }
}

static void write_steps(Transcript *transcript, cJSON *counterexample)
{
    if (transcript->omitted && json_first(transcript->steps)) {
        inherit(json_get(json_first(transcript->steps), "changes"), transcript->skipped);
        cJSON *omitted = json_set_object(counterexample, "omitted");
        json_set_number(omitted, "at", 0);
        json_set_number(omitted, "count", transcript->omitted);
    }
    json_each (step, transcript->steps) {
        if (!json_first(json_get(step, "changes")))
            cJSON_DeleteItemFromObject(step, "changes");
        mail_finish(transcript->mail, json_get(step, "messages"), transcript->omitted);
    }
    json_set(counterexample, "steps", transcript->steps);
}

static void write_ending(const Transcript *transcript, cJSON *ending, bool at_rest)
{
    json_each (entry, transcript->ending) {
        g_autofree char *line = g_strdup_printf("%s %s at %s", json_text(entry, "process"),
                                                !at_rest                      ? "is"
                                                : json_flag(entry, "may_end") ? "may end"
                                                                              : "waits",
                                                json_text(entry, "place"));
        json_append_text(ending, line);
    }
}

cJSON *transcript_finish(Transcript *transcript, bool at_rest, bool has_cycle)
{
    cJSON *counterexample = cJSON_CreateObject();
    write_processes(transcript, json_set_array(counterexample, "processes"));
    if (transcript->initial)
        json_set(counterexample, "initial", transcript->initial);
    write_steps(transcript, counterexample);
    bool stutters = has_cycle && (transcript->cycle < 0 || transcript->cycle == transcript->count);
    if (stutters)
        json_set_flag(counterexample, "stutter", true);
    else if (has_cycle)
        json_set_number(counterexample, "cycle", MAX(transcript->cycle - transcript->omitted, 0));
    if (!transcript->stopped && (stutters || !has_cycle))
        write_ending(transcript, json_set_array(counterexample, "ending"), at_rest || stutters);

    cJSON_Delete(transcript->ending);
    cJSON_Delete(transcript->skipped);
    cJSON_Delete(transcript->messages);
    g_string_free(transcript->output, true);
    mail_free(transcript->mail);
    g_hash_table_unref(transcript->values);
    g_hash_table_unref(transcript->restored);
    g_string_chunk_free(transcript->strings);
    g_free(transcript);
    return counterexample;
}
